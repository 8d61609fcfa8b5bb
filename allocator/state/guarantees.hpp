// Which side of its guarantee a queue is on, as preemption sees it. Room that is held counts as used.
#pragma once

#include "allocator/base/saturating.hpp"
#include "allocator/state/scheduler_state.hpp"

namespace capsched::alloc {

/// What the queue has above its guarantee; negative below it.
inline Amount above_guarantee(const PartitionQueue& queue, std::size_t type) {
  return queue.used()[type] + (queue.held->containers > 0 ? queue.held->headroom[type] : 0) - queue.min[type];
}

/// Whether the queue stays within its guarantee, in what the ask uses, with its next proposal.
inline bool within_guarantee(const SchedulerState& state, const PartitionQueue& queue, const Ask& ask) {
  const std::int64_t count = std::max<std::int64_t>(ask.batch() - *ask.held, 0);
  return state.all_counted([&](std::size_t type) {
    return ask.size[type] == 0 || times(ask.size[type], count) <= -above_guarantee(queue, type);
  });
}

/// Whether it is over its guarantee by more than that fraction.
inline bool exceeds_guarantee(const SchedulerState& state, const PartitionQueue& queue, float fraction) {
  return state.any_counted([&](std::size_t type) {
    return static_cast<double>(above_guarantee(queue, type)) >
           static_cast<double>(queue.min[type]) * fraction;
  });
}

}  // namespace capsched::alloc
