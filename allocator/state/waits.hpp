// Puts a refusal into the numbers of a Wait. Each feature explains its own causes with these.
#pragma once

#include <optional>

#include "allocator/base/shortages.hpp"
#include "allocator/state/limits.hpp"

namespace capsched::alloc {

/// Names the resource of which `room` covers the least of the ask.
inline Wait shortage(const SchedulerState& state, const Ask& ask, WaitCause cause, const Amounts& room) {
  return shortage(state.counted(), ask.size, cause, room);
}

/// The queue to name, of those that refuse the ask's next proposal.
inline std::optional<QueueRefusal> binding_refusal(const Ask& ask) {
  const std::optional<QueueRefusal> lowest = queue_refusal(ask, ask.batch());
  if (!lowest || lowest->by_capability || lowest->by_lending) return lowest;
  Amounts needed = ask.size;
  for (std::size_t type = 0; type < needed.size(); ++type) needed[type] = times(ask.size[type], ask.batch());
  const auto used_by = [](const PartitionQueue& queue, std::size_t type) { return queue.used()[type]; };
  const auto full = binding_maximum(*lowest->queue, needed.size(), needed, ask.partition().total(), used_by);
  return full ? std::optional(QueueRefusal{full->queue, full->resource}) : std::nullopt;
}

inline Wait stopped_by_queue(const Ask& ask, const QueueRefusal& refusal) {
  const auto [queue, type, by_capability, by_lending] = refusal;
  if (by_lending) {
    const auto kept =
        lending_refusal(ask.leaf(), ask.size, ask.batch()).value_or(LendingRefusal{queue, type, 0});
    return stopped_by_lending(ask.leaf(), kept, times(ask.size[kept.resource], ask.batch()),
                              WaitCause::kLendingLimit);
  }
  return {.cause = by_capability ? WaitCause::kCapability : WaitCause::kQueueMaximum,
          .queue = queue->id(),
          .resource = type,
          .needed = times(ask.size[type], ask.batch()),
          .used = queue->used()[type],
          .limit = by_capability ? queue->capability[type] : queue->max[type]};
}

/// `user` is the ask's, on its own label or on a lender.
inline Wait stopped_by_user_limit(const SchedulerState& state, const Ask& ask, const PartitionUser& user,
                                  const UserRefusal& refusal) {
  const std::size_t type =
      state.calculator().exceeding_type(refusal.used, refusal.limit, state.cluster_total());
  return {.label = user.leaf->partition->label,
          .cause = &user == &ask.user() ? WaitCause::kUserLimit : WaitCause::kBorrowingUserLimit,
          .resource = type,
          .needed = times(ask.size[type], ask.batch()),
          .used = user.used()[type],
          .limit = refusal.limit[type]};
}

}  // namespace capsched::alloc
