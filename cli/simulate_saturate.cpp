// What each leaf, and one user in it, can reach when demand has no end.
#include <fmt/core.h>

#include <array>

#include "cli/json_output.hpp"
#include "cli/simulate_output.hpp"
#include "cli/text_output.hpp"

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

/// Users take turns over the leaves, so that the cluster's limit on applications favours none of them.
sim::Workload endless_demand(const QueueTree& tree, std::span<const QueueId> leaves, int users,
                             const std::string& label) {
  const sim::Request request{
      .count = AllocatorSettings::kMaxContainers, .size = tree.settings.min_allocation, .label = label};
  sim::Workload workload;
  for (int user = 0; user < users; ++user) {
    for (const QueueId leaf : leaves)
      workload.apps.push_back(
          {.user = fmt::format("user{}", user), .queue = tree[leaf].path, .requests = {request}});
  }
  return workload;
}

std::vector<Reach> reaches_on(std::size_t label, const QueueTree& tree, const Cluster& cluster) {
  const std::string& name = cluster.labels[label].name;
  std::vector<QueueId> leaves;
  for (std::size_t at = 0; at < tree.queues.size(); ++at) {
    const Queue& queue = tree.queues[at];
    if (queue.is_leaf() && !queue.shadowed && queue.can_access(name)) leaves.push_back(id_at<QueueId>(at));
  }
  const auto play = [&](std::span<const QueueId> busy, int users) {
    return sim::simulate(tree, cluster, endless_demand(tree, busy, users, name), {.until = 0});
  };
  const sim::Outcome all_busy = play(leaves, kManyUsers);
  const sim::Outcome one_in_each = play(leaves, 1);
  std::vector<Reach> reaches;
  for (const QueueId leaf : leaves) {
    const auto held = [&](const sim::Outcome& outcome) {
      return outcome.queues[index_of(leaf)].usage[label].current;
    };
    const std::array alone{leaf};
    reaches.push_back(
        {leaf, {held(play(alone, kManyUsers)), held(play(alone, 1)), held(all_busy), held(one_in_each)}});
  }
  return reaches;
}

/// By label. The users are made up, so no rule or list may judge them.
std::vector<std::vector<Reach>> reaches_in(const Context& context) {
  QueueTree tree = context.tree;
  tree.placement.rules.clear();
  tree.placement.acls_enabled = false;
  std::vector<std::vector<Reach>> by_label(context.figures().cluster_labels);
  for (std::size_t label = 0; label < by_label.size(); ++label) {
    if (context.cluster && !context.figures().labels[label].total.is_zero())
      by_label[label] = reaches_on(label, tree, *context.cluster);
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
    print_line("What each leaf can reach" + on_label(context.figures().labels[label].name));
    table.print();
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
