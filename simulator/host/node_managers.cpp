#include "simulator/host/node_managers.hpp"

#include <algorithm>
#include <utility>

namespace capsched::sim {

NodeManagers::NodeManagers(const Cluster& cluster, Millis interval, Phases* phases) : interval_(interval) {
  phases_.reserve(cluster.nodes.size());
  for (const Node& node : cluster.nodes) {
    if (node.state == NodeState::kSilent) silent_.try_emplace(id_at<NodeId>(phases_.size()));
    // None is at 0, where it would come before the AMs' requests and so after all other nodes.
    const Millis by_position = 1 + std::ssize(phases_) * (interval - 1) / std::ssize(cluster.nodes);
    phases_.push_back(phases != nullptr && node.state == NodeState::kRunning ? phases->draw(0, interval).phase
                                                                             : by_position % interval);
  }
}

void NodeManagers::set_state(NodeId node, NodeState state, Millis now) {
  auto was_silent = silent_.extract(node);
  if (state == NodeState::kSilent) silent_.try_emplace(node);
  if (!was_silent) return;
  // A later container has the higher id.
  std::ranges::sort(was_silent.mapped());
  for (const ContainerId id : was_silent.mapped()) {
    if (const Slot slot = link_to(id); slot != kNone) report_from(entries_[slot], now);
  }
}

Container& NodeManagers::add(ContainerId id, NodeId node) {
  if (free_.empty()) [[unlikely]]
    grow();
  const Slot slot = free_.back();
  free_.pop_back();
  Entry& entry = entries_[slot];
  entry.container = {.id = id, .node = node, .slot = slot};
  entry.next_in_bucket = std::exchange(bucket_of(id), slot);
  return entry.container;
}

/// All entries are in use.
[[gnu::noinline]] void NodeManagers::grow() {
  if (entries_.size() == buckets_.size()) {
    buckets_.assign(2 * buckets_.size(), kNone);
    for (Entry& entry : entries_)
      entry.next_in_bucket = std::exchange(bucket_of(entry.container.id), entry.container.slot);
  }
  free_.push_back(static_cast<Slot>(entries_.size()));
  entries_.emplace_back();
}

Slot& NodeManagers::link_to(ContainerId id) {
  Slot* link = &bucket_of(id);
  while (*link != kNone && entries_[*link].container.id != id) link = &entries_[*link].next_in_bucket;
  return *link;
}

void NodeManagers::plan_report(const Container& added) {
  // Within a millisecond, nodes heartbeat before AMs start containers.
  if (added.ends != kForever) report_from(entries_[added.slot], std::max(added.ends, added.starts + 1));
}

void NodeManagers::exit(Slot slot, Millis now) {
  entries_[slot].container.ends = now;
  report_from(entries_[slot], now + 1);
}

void NodeManagers::report_from(Entry& entry, Millis earliest) {
  const Container& container = entry.container;
  reports_.add({heartbeats_of(container.node).from(earliest), container.id, container.slot});
  entry.is_report_due = true;
  ++reports_due_;
}

const Container& NodeManagers::remove(Slot slot) {
  Entry& entry = entries_[slot];
  link_to(entry.container.id) = entry.next_in_bucket;
  free_.push_back(slot);
  if (std::exchange(entry.is_report_due, false)) --reports_due_;
  return entry.container;
}

std::vector<Container> NodeManagers::remove(std::span<const RunningContainer> released) {
  std::vector<Container> removed;
  removed.reserve(released.size());
  for (const RunningContainer& container : released) {
    if (const Slot slot = link_to(container.id); slot != kNone) removed.push_back(entries_[slot].container);
  }
  std::ranges::sort(removed, {}, [](const Container& each) { return std::pair(each.ask, each.slot); });
  for (const Container& container : removed) remove(container.slot);
  return removed;
}

[[gnu::noinline]] bool NodeManagers::keep_if_silent(const Entry& entry) {
  const auto node = silent_.find(entry.container.node);
  if (node != silent_.end()) node->second.push_back(entry.container.id);
  return node != silent_.end();
}

const Container* NodeManagers::take_exited(Millis now) {
  while (reports_.next_time() <= now) {
    const TimedEvent event = reports_.take();
    Entry& entry = entries_[event.slot];
    if (!entry.is_report_due || entry.container.id != event.container) continue;
    if (silent_.empty() || !keep_if_silent(entry)) return &remove(event.slot);
    entry.is_report_due = false;
    --reports_due_;
  }
  return nullptr;
}

}  // namespace capsched::sim
