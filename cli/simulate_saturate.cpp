// What each leaf, and one user in it, can reach when demand has no end.
#include <fmt/core.h>

#include <array>

#include "cli/json_output.hpp"
#include "cli/simulate_output.hpp"
#include "cli/text_output.hpp"
#include "simulator/saturation.hpp"

namespace capsched::cli {
namespace {

constexpr int kManyUsers = 100;

struct Column {
  std::string_view heading;
  std::string_view field;
};
constexpr std::array<Column, 4> kColumns{{{"ALONE", "alone"},
                                          {"ONE USER ALONE", "userAlone"},
                                          {"ALL BUSY", "busy"},
                                          {"ONE USER IN EACH", "userBusy"}}};

struct Reach {
  QueueId leaf{};
  std::array<Resources, kColumns.size()> held;
};

std::vector<Reach> reaches_on(std::size_t label, const QueueTree& tree, const Cluster& cluster) {
  const std::string& name = cluster.labels[label].name;
  std::vector<QueueId> leaves;
  for (std::size_t at = 0; at < tree.queues.size(); ++at) {
    const Queue& queue = tree.queues[at];
    if (queue.is_leaf() && !queue.shadowed && queue.can_access(name)) leaves.push_back(id_at<QueueId>(at));
  }
  sim::Saturation saturation(tree, cluster, id_at<LabelId>(label));
  const std::vector<Resources> all_busy = saturation.fill(leaves, kManyUsers);
  const std::vector<Resources> one_in_each = saturation.fill(leaves, 1);
  std::vector<Reach> reaches;
  reaches.reserve(leaves.size());
  for (std::size_t at = 0; at < leaves.size(); ++at) {
    const auto alone = [&](int users) { return saturation.fill({&leaves[at], 1}, users).front(); };
    reaches.push_back({leaves[at], {alone(kManyUsers), alone(1), all_busy[at], one_in_each[at]}});
  }
  return reaches;
}

/// By label.
std::vector<std::vector<Reach>> reaches_in(const Context& context) {
  std::vector<std::vector<Reach>> by_label(context.figures().cluster_labels);
  for (std::size_t label = 0; label < by_label.size(); ++label) {
    if (context.cluster && !context.figures().labels[label].total.is_zero())
      by_label[label] = reaches_on(label, context.tree, *context.cluster);
  }
  return by_label;
}

}  // namespace

void print_saturation(const Context& context) {
  const std::vector<std::vector<Reach>> by_label = reaches_in(context);
  for (std::size_t label = 0; label < by_label.size(); ++label) {
    if (by_label[label].empty()) continue;
    Table table;
    table.add_column("QUEUE", Table::Align::kLeft);
    for (const Column& column : kColumns) table.add_column(column.heading, Table::Align::kRight);
    for (const Reach& reach : by_label[label]) {
      std::vector<std::string> cells{context.tree[reach.leaf].path};
      for (const Resources& held : reach.held) cells.push_back(context.tree.settings.types.describe(held));
      table.add_row(std::move(cells));
    }
    print_line(fmt::format("What each leaf can reach{}, with {} users or with one",
                           on_label(context.figures().labels[label].name), kManyUsers));
    table.print();
    if (context.cluster && !context.cluster->labels[label].exclusive)
      print_line(
          "Requests without a label may get more: borrowing a non-exclusive label ignores its maximum.");
    print_line();
  }
}

void write_saturation(const Context& context, const Options& options) {
  const std::vector<std::vector<Reach>> by_label = reaches_in(context);
  JsonWriter json(stdout);
  begin_result(json, options.version(), context.diagnostics);
  json.key("saturation").begin_array();
  for (std::size_t label = 0; label < by_label.size(); ++label) {
    for (const Reach& reach : by_label[label]) {
      json.begin_object().field("path", context.tree[reach.leaf].path);
      json.field("label", context.figures().labels[label].name);
      for (std::size_t at = 0; at < kColumns.size(); ++at)
        write_resources(json.key(kColumns.at(at).field), context.tree.settings.types, reach.held.at(at));
      json.end_object();
    }
  }
  json.end_array().end_object();
}

}  // namespace capsched::cli
