#include "simulator/host/node_managers.hpp"

#include <algorithm>
#include <utility>

namespace capsched::sim {

NodeManagers::NodeManagers(const Cluster& cluster, Millis interval, Phases* phases) {
  nodes_.reserve(cluster.nodes.size());
  for (const Node& node : cluster.nodes) {
    // None is at 0, where it would come before the AMs' requests and so after all other nodes.
    const Millis phase = 1 + std::ssize(nodes_) * (interval - 1) / std::ssize(cluster.nodes);
    const Heartbeats by_position{interval, phase % interval};
    nodes_.push_back(
        {phases != nullptr && node.state == NodeState::kRunning ? phases->draw(0, interval) : by_position,
         node.state == NodeState::kSilent});
  }
}

std::vector<Millis> NodeManagers::phases() const {
  std::vector<Millis> all;
  all.reserve(nodes_.size());
  for (const NodeManager& node : nodes_) all.push_back(node.heartbeats.phase);
  return all;
}

void NodeManagers::set_state(NodeId node, NodeState state, Millis now) {
  NodeManager& manager = nodes_[index_of(node)];
  if (!std::exchange(manager.is_silent, state == NodeState::kSilent)) return;
  for (const Slot slot : close_gaps(manager)) {
    Entry& entry = entries_[slot];
    if (entry.container.ends != kForever && !entry.is_report_due) report_from(entry, now);
  }
}

Container& NodeManagers::add(NodeId id) {
  if (free_.empty()) {
    free_.push_back(static_cast<Slot>(entries_.size()));
    entries_.emplace_back();
  }
  const Slot slot = free_.back();
  free_.pop_back();
  NodeManager& node = nodes_[index_of(id)];
  if (node.containers.size() == node.containers.capacity() && node.gaps > node.containers.size() / 2)
    close_gaps(node);
  Entry& entry = entries_[slot];
  entry.container = {.node = id, .slot = slot};
  entry.place = static_cast<std::uint32_t>(node.containers.size());
  node.containers.push_back(slot);
  return entry.container;
}

void NodeManagers::plan_report(const Container& added) {
  // Within a millisecond, nodes heartbeat before AMs start containers.
  if (added.ends != kForever) report_from(entries_[added.slot], std::max(added.ends, added.starts + 1));
}

const std::vector<Slot>& NodeManagers::close_gaps(NodeManager& node) {
  if (std::exchange(node.gaps, 0) == 0) return node.containers;
  std::erase(node.containers, kGap);
  for (std::uint32_t place = 0; place < node.containers.size(); ++place)
    entries_[node.containers[place]].place = place;
  return node.containers;
}

void NodeManagers::exit(Slot slot, Millis now) {
  entries_[slot].container.ends = now;
  report_from(entries_[slot], now + 1);
}

void NodeManagers::report_from(Entry& entry, Millis earliest) {
  const Container& container = entry.container;
  reports_.add({nodes_[index_of(container.node)].heartbeats.from(earliest), container.id, container.slot});
  entry.is_report_due = true;
  ++reports_due_;
}

Container NodeManagers::remove(Slot slot) {
  Entry& entry = entries_[slot];
  NodeManager& node = nodes_[index_of(entry.container.node)];
  node.containers[entry.place] = kGap;
  ++node.gaps;
  free_.push_back(slot);
  if (std::exchange(entry.is_report_due, false)) --reports_due_;
  return entry.container;
}

std::vector<Container> NodeManagers::remove(std::vector<RunningContainer> released) {
  const auto place_of = [](const RunningContainer& container) {
    return std::pair(container.spec.node, container.id);
  };
  std::ranges::sort(released, {}, place_of);
  std::vector<Container> removed;
  removed.reserve(released.size());
  for (std::size_t at = 0; at < released.size(); ++at) {
    const NodeId node = released[at].spec.node;
    if (at > 0 && released[at - 1].spec.node == node) continue;
    for (const Slot slot : close_gaps(nodes_[index_of(node)])) {
      const Container& container = entries_[slot].container;
      if (std::ranges::binary_search(released, std::pair(node, container.id), {}, place_of))
        removed.push_back(container);
    }
  }
  std::ranges::sort(removed, {}, [](const Container& each) { return std::pair(each.ask, each.slot); });
  for (const Container& container : removed) remove(container.slot);
  return removed;
}

std::optional<Container> NodeManagers::take_exited(Millis now) {
  while (reports_.next_time() <= now) {
    const TimedEvent event = reports_.take();
    // The next container was last touched when it started, so it is in no cache.
    if (const TimedEvent* next = reports_.peek()) __builtin_prefetch(&entries_[next->slot]);
    Entry& entry = entries_[event.slot];
    if (!entry.is_report_due || entry.container.id != event.container) continue;
    if (!nodes_[index_of(entry.container.node)].is_silent) return remove(event.slot);
    entry.is_report_due = false;
    --reports_due_;
  }
  return std::nullopt;
}

}  // namespace capsched::sim
