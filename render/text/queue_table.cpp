// The queue tree as one table for each label.
#include "core/text.hpp"
#include "engine/capability.hpp"
#include "render/text/text.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

class LabelTable {
 public:
  LabelTable(const Checked& checked, const Capabilities& capabilities, const LendingLimits& lending_limits,
             QueueId focus, LabelId label)
      : checked_(checked),
        capabilities_(capabilities),
        lending_limits_(lending_limits),
        focus_(focus),
        label_(label) {}

  void print(Printer& out) {
    const std::string where = nodes_.name.empty() ? "Nodes without a label" : "Label " + nodes_.name;
    out.line(checked_.shares ? where : fmt::format("{}: {}", where, types_.describe(nodes_.total)));
    add_rows(kRootQueue, "", "");
    out.lines(table_.lines());
    if (is_non_exclusive(checked_, label_)) {
      out.line(
          "Label {} is non-exclusive: requests without a label, from any queue, may borrow all of it. "
          "Borrowing ignores MAXIMUM, access and user-limit-factor.",
          nodes_.name);
    }
    out.lines(own_key_lines_);
    out.line();
  }

 private:
  /// A custom resource that the label lacks would be a column of zeros.
  [[nodiscard]] bool shows(std::size_t type) const { return type <= kVcores || nodes_.total[type] != 0; }

  [[nodiscard]] Table::Cells figure_headings() const {
    Table::Cells headings;
    for (const char* side : {"GUARANTEE", "MAXIMUM"}) {
      for (std::size_t type = 0; type < types_.size(); ++type) {
        if (shows(type)) headings.push_back(type == kMemory ? side : types_[type].name);
      }
    }
    if (!checked_.shares) headings.emplace_back("AM LIMIT");
    if (!checked_.shares && label_ == kNoLabel) headings.emplace_back("APPS");
    return headings;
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
      own_key_lines_.push_back(
          fmt::format("The capability of {} is {}.", tree_[id].path, describe(*capability, types_)));
    }
    if (const LendingLimit* limit = lending_limits_.find(tree_[id], nodes_.name))
      own_key_lines_.push_back(lending_line(id, *limit));
    std::vector<QueueId> children = tree_[id].children;
    std::erase_if(children, [this](QueueId child) { return !is_listed(child); });
    for (const QueueId child : children) {
      const bool last = child == children.back();
      add_rows(child, indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "));
    }
  }

  [[nodiscard]] std::string lending_line(QueueId id, const LendingLimit& limit) const {
    const std::string line =
        fmt::format("The lending limit of {} is {}", tree_[id].path, describe(limit, types_));
    if (checked_.shares) return line + ".";
    const Resources unlent = limit.unlent(resolution_.at(id, label_).min);
    return fmt::format("{}, so it keeps {}.", line, unlent.is_zero() ? "nothing" : types_.describe(unlent));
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
        if (shows(type)) cells.push_back(figure_text(checked_, id, label_, type, of_max));
      }
    }
    if (!queue.is_leaf() || checked_.shares) return cells;
    cells.push_back(types_.describe(kMemory, partition.am_limit[kMemory]));
    const int applications = resolution_.max_applications[index_of(id)].per_queue;
    cells.push_back(applications > 0 ? with_commas(applications) : "none");
    return cells;
  }

  const Checked& checked_;
  const Capabilities& capabilities_;
  const LendingLimits& lending_limits_;
  QueueId focus_;
  LabelId label_;
  const QueueTree& tree_ = checked_.tree;
  const ResourceTypes& types_ = tree_.settings.types;
  const Resolution& resolution_ = checked_.figures();
  const LabelTotal& nodes_ = resolution_.labels[index_of(label_)];
  Table table_ = Table({"QUEUE", "CAPACITY"}, figure_headings());
  std::vector<std::string> own_key_lines_;
};

void print_tier_names(Printer& out, std::vector<std::string> tiers) {
  for (std::size_t at = 0; at < tiers.size(); ++at) tiers[at] = fmt::format("{} is {}", at + 1, tiers[at]);
  if (!tiers.empty()) out.paragraph(fmt::format("Topology tiers: {}.", list_of(tiers, tiers.size())));
}

}  // namespace

void print_queue_tables(Printer& out, const Checked& checked, QueueId focus) {
  const Capabilities capabilities(checked.tree);
  const LendingLimits lending_limits(checked.tree);
  for (std::size_t label = 0; label < checked.figures().cluster_labels; ++label)
    LabelTable(checked, capabilities, lending_limits, focus, id_at<LabelId>(label)).print(out);
  print_tier_names(out, checked.tree.settings.tier_names);
  if (!checked.shares) return;
  out.line(kAboutShares);
  if (checked.figures().cluster_labels > 1)
    out.line("On a label that is non-exclusive, requests without a label borrow past MAXIMUM.");
  out.line();
}

}  // namespace capsched::render
