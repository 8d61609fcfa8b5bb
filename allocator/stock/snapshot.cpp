#include "allocator/stock/snapshot.hpp"

#include <algorithm>

namespace capsched::stock {
namespace {

std::vector<QueueLimits> stated_limits(const State& state, const Partition& partition) {
  std::vector<QueueLimits> limits;
  for (const Queue& queue : state.queues()) {
    const PartitionQueue* record = partition.find(queue.id);
    limits.push_back(record != nullptr ? record->limits() : QueueLimits{.accessible = false});
  }
  return limits;
}

}  // namespace

AllocatorSnapshot snapshot_of(const State& state) {
  AllocatorSnapshot snapshot{.settings = state.settings(),
                             .containers_issued = state.containers().issued(),
                             .locality_delay = state.locality_delay(),
                             .stock_scheduling = state.scheduling()};
  for (const Queue& queue : state.queues()) snapshot.queues.push_back(queue.spec);
  for (const auto& partition : state.partitions()) {
    if (partition->has_limits)
      snapshot.labels.push_back({partition->label, stated_limits(state, *partition)});
    if (!partition->exclusive) snapshot.non_exclusive.insert(partition->label);
  }
  for (const auto& node : state.nodes()) {
    if (node) snapshot.nodes.push_back({node->id, node->spec});
  }
  for (const auto& [id, app] : state.apps()) {
    std::vector<AllocatorSnapshot::Ask>& asks =
        snapshot.apps.emplace_back(AllocatorSnapshot::App{id, app.spec}).asks;
    for (const auto& [key, ask] : app.asks) {
      if (ask.partition == nullptr) continue;
      asks.push_back(
          {key,
           {ask.size.resources(), ask.partition->label, ask.count, std::nullopt, state.preferences_of(ask)}});
    }
    std::ranges::move(state.running_containers(app), std::back_inserter(snapshot.containers));
  }
  std::ranges::sort(snapshot.labels, {}, &AllocatorSnapshot::Label::id);
  std::ranges::sort(snapshot.apps, {}, &AllocatorSnapshot::App::id);
  std::ranges::sort(snapshot.containers, {}, &RunningContainer::id);
  return snapshot;
}

}  // namespace capsched::stock
