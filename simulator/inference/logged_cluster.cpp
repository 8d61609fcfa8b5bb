#include "simulator/inference/logged_cluster.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "core/units.hpp"

namespace capsched::sim {
namespace {

NodeState state_after(NodeChange::Kind change) {
  switch (change) {
    case NodeChange::Kind::kUp:
      return NodeState::kRunning;
    case NodeChange::Kind::kUnhealthy:
      return NodeState::kUnhealthy;
    case NodeChange::Kind::kDecommissioning:
      return NodeState::kDecommissioning;
    case NodeChange::Kind::kDecommissioned:
      return NodeState::kDecommissioned;
    case NodeChange::Kind::kLost:
      break;
  }
  return NodeState::kLost;
}

HistoryIndex commonest_node_size(const ClusterHistory& history) {
  std::vector<std::int64_t> counts(history.sizes.size());
  for (const LoggedNode& node : history.nodes) {
    if (node.size != kNoIndex) ++counts[node.size];
  }
  return static_cast<HistoryIndex>(std::ranges::max_element(counts) - counts.begin());
}

std::vector<Label> logged_labels(const ClusterHistory& history) {
  std::vector<Label> labels;
  labels.reserve(history.labels.size());
  for (const std::string& name : history.labels) labels.push_back({name});
  if (labels.size() == 1) return labels;
  for (const LoggedApplication& app : history.apps) {
    const std::vector<HistoryIndex> unlabelled = unlabelled_sizes(app);
    for (const LoggedContainer& one : app.containers) {
      if (one.label != 0 && !one.is_am && std::ranges::binary_search(unlabelled, one.size))
        labels[one.label].exclusive = false;
    }
  }
  return labels;
}

}  // namespace

ResourceTypes logged_types(const ClusterHistory& history) {
  ResourceTypes types;
  for (const LoggedSize& size : history.sizes) {
    for (const auto& [name, amount] : size.others) {
      const std::string unit = amount.substr(std::min(amount.find_first_not_of("0123456789"), amount.size()));
      if (!types.find(name) && is_unit(unit) && types.size() < limits::kResourceTypes)
        types.add({name, unit});
    }
  }
  return types;
}

std::vector<Resources> logged_sizes(const ClusterHistory& history, const ResourceTypes& types) {
  std::vector<Resources> sizes;
  for (const LoggedSize& logged : history.sizes) {
    Resources& size = sizes.emplace_back(Resources::filled(types.size()));
    size.set(kMemory, logged.memory_mb);
    size.set(kVcores, logged.vcores);
    for (const auto& [name, text] : logged.others) {
      const std::optional<std::size_t> type = types.find(name);
      if (!type) continue;
      if (const Result<Amount> amount = parse_amount(text, types[*type].unit)) size.set(*type, *amount);
    }
  }
  return sizes;
}

std::vector<HistoryIndex> unlabelled_sizes(const LoggedApplication& app) {
  std::vector<HistoryIndex> sizes;
  for (const LoggedContainer& one : app.containers) {
    if (one.label == 0 && !one.is_am && (sizes.empty() || sizes.back() != one.size))
      sizes.push_back(one.size);
  }
  std::ranges::sort(sizes);
  return sizes;
}

std::int64_t registered_nodes(const ClusterHistory& history) {
  return std::ssize(history.nodes) - std::ranges::count(history.nodes, kNoIndex, &LoggedNode::size);
}

Cluster logged_cluster(const ClusterHistory& history, const ResourceTypes& types, Millis time) {
  const std::vector<Resources> sizes = logged_sizes(history, types);
  const HistoryIndex usual_size = commonest_node_size(history);
  Cluster cluster{.resource_types = types.size(), .labels = logged_labels(history)};
  for (const LoggedNode& logged : history.nodes) {
    Node node{.name = logged.name,
              .label = id_at<LabelId>(logged.label),
              .state = logged.was_up_from_before() ? NodeState::kRunning : NodeState::kNew,
              .resources = sizes[logged.size == kNoIndex ? usual_size : logged.size]};
    if (!logged.rack.empty()) node.rack = logged.rack;
    for (const NodeChange& change : logged.changes) {
      if (change.at <= time) node.state = state_after(change.kind);
    }
    cluster.nodes.push_back(std::move(node));
  }
  return cluster;
}

std::vector<Event> logged_events(const ClusterHistory& history, Millis origin, const Window& window) {
  const Millis from = origin + window.from;
  Millis last = from;
  for (const LoggedApplication& app : history.apps) {
    if (!app.containers.empty() && (!window.to || app.submitted < origin + *window.to))
      last = std::max(last, app.containers.back().allocated);
  }
  std::vector<Event> events;
  for (const LoggedNode& node : history.nodes) {
    for (const NodeChange& change : node.changes) {
      if (change.at > from && change.at <= last)
        events.push_back({change.at - from, node.name, state_after(change.kind)});
    }
  }
  std::ranges::stable_sort(events, {}, &Event::at);
  return events;
}

}  // namespace capsched::sim
