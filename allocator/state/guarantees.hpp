// Which side of its guarantee a queue is on, as preemption sees it.
#pragma once

#include "allocator/base/saturating.hpp"
#include "allocator/state/scheduler_state.hpp"

namespace capsched::alloc {

/// Whether the queue stays within its guarantee, in what the ask uses, with its next proposal.
inline bool within_guarantee(const SchedulerState& state, const PartitionQueue& queue, const Ask& ask) {
  const std::int64_t count = ask.batch();
  return state.all_counted([&](std::size_t type) {
    return ask.size[type] == 0 || times(ask.size[type], count) <= queue.min[type] - queue.used()[type];
  });
}

/// Whether it is over its guarantee by more than that fraction, with what `more` gives of each resource.
inline bool exceeds_guarantee(const SchedulerState& state, const PartitionQueue& queue, float fraction,
                              const auto& more) {
  return state.any_counted([&](std::size_t type) {
    const Amount guarantee = queue.min[type];
    return static_cast<double>(queue.used()[type] - guarantee) + static_cast<double>(more(type)) >
           static_cast<double>(guarantee) * fraction;
  });
}

inline bool exceeds_guarantee(const SchedulerState& state, const PartitionQueue& queue, float fraction) {
  return exceeds_guarantee(state, queue, fraction, [](std::size_t) { return 0; });
}

}  // namespace capsched::alloc
