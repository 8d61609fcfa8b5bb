// Puts a refusal into the numbers of a Wait. Each feature explains its own causes with these.
#pragma once

#include <optional>

#include "allocator/state/limits.hpp"

namespace capsched::alloc {

/// How many times `room` holds `size` in that resource.
inline double coverage(const Amounts& room, const Amounts& size, std::size_t type) {
  return size[type] == 0 ? static_cast<double>(kUnlimited)
                         : static_cast<double>(room[type]) / static_cast<double>(size[type]);
}

/// Names the resource of which `room` covers the least of the ask.
inline Wait shortage(const SchedulerState& state, const Ask& ask, WaitCause cause, const Amounts& room) {
  std::size_t scarcest = kMemory;
  for (std::size_t type = 1; type < state.counted(); ++type) {
    if (coverage(room, ask.size, type) < coverage(room, ask.size, scarcest)) scarcest = type;
  }
  return {.cause = cause, .resource = scarcest, .needed = ask.size[scarcest], .limit = room[scarcest]};
}

/// The queue to name, of those that refuse the ask's next proposal.
/// A lower queue gains nothing from a larger max while one above it is full. So this is the highest queue
/// that refuses the ask with less than the whole label, or else the highest of all. One that would refuse it
/// even if it were empty goes before the others.
inline std::optional<QueueRefusal> binding_refusal(const Ask& ask) {
  const std::optional<QueueRefusal> lowest = queue_refusal(ask, ask.batch());
  if (!lowest || lowest->by_capability) return lowest;
  std::optional<QueueRefusal> below_total;
  std::optional<QueueRefusal> any;
  bool is_lasting = false;
  for (const PartitionQueue* queue = lowest->queue; queue != nullptr; queue = queue->parent) {
    for (std::size_t type = ask.size.size(); type-- > 0;) {
      if (times(ask.size[type], ask.batch()) <= queue->max[type] - queue->used()[type]) continue;
      any = QueueRefusal{queue, type};
      if (queue->parent == nullptr || queue->max[type] >= queue->partition->total()[type]) continue;
      const bool even_if_empty = times(ask.size[type], ask.batch()) > queue->max[type];
      if (even_if_empty || !is_lasting) below_total = any;
      is_lasting |= even_if_empty;
    }
  }
  return below_total ? below_total : any;
}

inline Wait stopped_by_queue(const Ask& ask, const QueueRefusal& refusal) {
  const auto [queue, type, by_capability] = refusal;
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
