#include "cli/queue_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/text_output.hpp"
#include "core/text.hpp"
#include "engine/capability.hpp"

namespace capsched::cli {
namespace {

class LabelTable {
 public:
  LabelTable(const Context& context, const Capabilities& capabilities, QueueId focus, LabelId label)
      : context_(context),
        capabilities_(capabilities),
        tree_(context.tree),
        types_(tree_.settings.types),
        resolution_(context.figures()),
        focus_(focus),
        label_(label),
        nodes_(resolution_.labels[index_of(label)]) {}

  void print() {
    const std::string where = nodes_.name.empty() ? "Nodes without a label" : "Label " + nodes_.name;
    print_line(context_.shares ? where : fmt::format("{}: {}", where, types_.describe(nodes_.total)));
    table_.add_column("QUEUE", Table::Align::kLeft);
    table_.add_column("CAPACITY", Table::Align::kLeft);
    add_resource_columns("GUARANTEE");
    add_resource_columns("MAXIMUM");
    if (!context_.shares) {
      table_.add_column("MASTERS", Table::Align::kRight);
      if (label_ == kNoLabel) table_.add_column("APPS", Table::Align::kRight);
    }
    add_rows(kRootQueue, "", "");
    table_.print();
    if (is_lent(context_, label_)) {
      print_line(fmt::format(
          "Label {} is non-exclusive: requests without a label, from any queue, may borrow all of it. "
          "Borrowing ignores MAXIMUM, access and user-limit-factor.",
          nodes_.name));
    }
    for (const std::string& line : capability_lines_) print_line(line);
    print_line();
  }

 private:
  /// A custom resource that the label lacks would be a column of zeros.
  [[nodiscard]] bool shows(std::size_t type) const { return type <= kVcores || nodes_.total[type] != 0; }

  void add_resource_columns(std::string_view heading) {
    for (std::size_t type = 0; type < types_.size(); ++type) {
      if (shows(type)) table_.add_column(type == kMemory ? heading : types_[type].name, Table::Align::kRight);
    }
  }

  [[nodiscard]] bool descends(QueueId queue, QueueId ancestor) const {
    while (tree_[queue].depth > tree_[ancestor].depth) queue = tree_[queue].parent;
    return queue == ancestor;
  }

  /// On a label, only the queues whose keys name it are listed.
  [[nodiscard]] bool is_listed(QueueId id) const {
    return !tree_[id].shadowed && tree_[id].settings_for(nodes_.name) != nullptr &&
           (descends(id, focus_) || descends(focus_, id));
  }

  void add_rows(QueueId id, const std::string& branch, const std::string& indent) {
    table_.add_row(row(id, branch));
    if (const Capability* capability = capabilities_.find(tree_[id], nodes_.name)) {
      capability_lines_.push_back(
          fmt::format("The capability of {} is {}.", tree_[id].path, describe(*capability, types_)));
    }
    std::vector<QueueId> children = tree_[id].children;
    std::erase_if(children, [this](QueueId child) { return !is_listed(child); });
    for (const QueueId child : children) {
      const bool last = child == children.back();
      add_rows(child, indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "));
    }
  }

  [[nodiscard]] std::vector<std::string> row(QueueId id, const std::string& branch) const {
    const Queue& queue = tree_[id];
    const Partition& partition = resolution_.at(id, label_);
    const std::string_view remark = queue.state == QueueState::kStopped ? " (stopped)"
                                    : queue.can_access(nodes_.name)     ? ""
                                                                        : " (no access)";
    std::vector<std::string> cells{fmt::format("{}{}{}", branch, queue.name, remark),
                                   typed_capacity(queue, nodes_.name)};
    for (const bool of_max : {false, true}) {
      for (std::size_t type = 0; type < types_.size(); ++type) {
        if (shows(type)) cells.push_back(figure_text(context_, id, label_, type, of_max));
      }
    }
    if (!queue.is_leaf() || context_.shares) return cells;
    cells.push_back(types_.describe(kMemory, partition.am_limit[kMemory]));
    const int applications = resolution_.max_applications[index_of(id)].per_queue;
    cells.push_back(applications > 0 ? with_commas(applications) : "none");
    return cells;
  }

  const Context& context_;
  const Capabilities& capabilities_;
  const QueueTree& tree_;
  const ResourceTypes& types_;
  const Resolution& resolution_;
  QueueId focus_;
  LabelId label_;
  const LabelTotal& nodes_;
  Table table_;
  std::vector<std::string> capability_lines_;
};

void print_tier_names(const std::vector<std::string>& names) {
  if (names.empty()) return;
  std::vector<std::string> tiers;
  tiers.reserve(names.size());
  for (const std::string& name : names) tiers.push_back(fmt::format("{} is {}", tiers.size() + 1, name));
  print_line(fmt::format("Topology tiers: {}.", list_of(tiers, tiers.size())));
  print_line();
}

}  // namespace

bool is_lent(const Context& context, LabelId label) {
  return context.cluster && label != kNoLabel && !context.cluster->labels[index_of(label)].exclusive;
}

std::string typed_capacity(const Queue& queue, std::string_view label) {
  const LabelSettings* settings = queue.settings_for(label);
  if (queue.is_root() || settings == nullptr) return "";
  if (settings->min.source == nullptr) return "unset";
  const std::string text = replace_all(trim(settings->min.text), " ", "");
  return text.find_first_not_of("0123456789.") == std::string::npos ? text + "%" : text;
}

std::string figure_text(const Context& context, QueueId queue, LabelId label, std::size_t type, bool of_max) {
  const ResourceTypes& types = context.tree.settings.types;
  const Partition& partition = context.figures().at(queue, label);
  const Amount value = (of_max ? partition.max : partition.min)[type];
  const Basis basis = !context.shares ? Basis::kAmount
                      : of_max        ? context.shares->max_basis(queue, label, type)
                                      : context.shares->min_basis(queue, label, type);
  if (basis == Basis::kShare) return decimal(Shares::percent(static_cast<double>(value))) + "%";
  if (basis == Basis::kMixed) return "?";
  return type == kMemory ? types.describe(type, value) : with_commas(value) + types[type].unit;
}

void print_queue_tables(const Context& context, QueueId focus) {
  const Capabilities capabilities(context.tree);
  for (std::size_t label = 0; label < context.figures().cluster_labels; ++label)
    LabelTable(context, capabilities, focus, id_at<LabelId>(label)).print();
  print_tier_names(context.tree.settings.tier_names);
  if (!context.shares) return;
  print_line(
      "Percentages are shares of the label's nodes, and ? depends on their size. For amounts, add --cluster "
      "FILE or --nodes 40x256Gi/64.");
  if (context.figures().cluster_labels > 1)
    print_line("On a label that is non-exclusive, requests without a label borrow past MAXIMUM.");
  print_line();
}

}  // namespace capsched::cli
