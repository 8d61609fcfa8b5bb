// The limits of queues and users that can refuse containers. Deciding and explaining both ask here.
#pragma once

#include <algorithm>
#include <optional>

#include "allocator/base/saturating.hpp"
#include "allocator/state/ledger.hpp"
#include "allocator/state/lending.hpp"

namespace capsched::alloc {

/// The lowest queue on the ask's path that may not use its label, or null.
inline const PartitionQueue* queue_without_access(const Ask& ask) {
  const PartitionQueue* queue = &ask.leaf();
  while (queue != nullptr && queue->accessible) queue = queue->parent;
  return queue;
}

/// Whether the ask could have a proposal, given room.
inline bool wants_room(const Ask& ask) {
  return ask.app->runnable() && ask.pending() > 0 && !ask.is_forming() &&
         queue_without_access(ask) == nullptr;
}

struct QueueRefusal {
  const PartitionQueue* queue;
  std::size_t resource;
  bool by_capability = false;  ///< or else by its max, or:
  bool by_lending = false;     ///< what is left under those is not lent
};

/// The lowest queue on the ask's path whose max or capability has no room for `count` of its containers, or
/// else only room that is not lent.
[[gnu::noinline]] inline std::optional<QueueRefusal> queue_refusal(const Ask& ask, std::int64_t count) {
  for (const PartitionQueue* queue = &ask.leaf(); queue != nullptr; queue = queue->parent) {
    // Where both refuse, the lower of the capability and the max is the one to name.
    for (std::size_t type = 0; type < queue->capability.size(); ++type) {
      if (ask.size[type] == 0 || queue->capability[type] >= queue->max[type]) continue;
      if (times(ask.size[type], count) > queue->capability[type] - queue->used()[type])
        return QueueRefusal{queue, type, true};
    }
    for (std::size_t type = 0; type < ask.size.size(); ++type) {
      if (times(ask.size[type], count) > queue->max[type] - queue->used()[type])
        return QueueRefusal{queue, type};
    }
  }
  if (const auto kept = lending_refusal(ask.leaf(), ask.size, count))
    return QueueRefusal{kept->queue, kept->resource, false, true};
  return std::nullopt;
}

/// What is left under the queue's limit once its reservations are served.
inline Amount headroom(const PartitionQueue& queue, std::size_t type) {
  return queue.limit(type) - queue.used()[type] -
         (queue.keeps_headroom(type) ? queue.reserved->headroom[type] : 0);
}

/// The lowest queue whose room for them is reserved. Call it where queue_refusal() finds none.
[[gnu::noinline]] inline std::optional<QueueRefusal> headroom_refusal(const Ask& ask, std::int64_t count) {
  if (ask.partition().root()->reserved->containers == 0) return std::nullopt;
  for (const PartitionQueue* queue = &ask.leaf(); queue != nullptr; queue = queue->parent) {
    for (std::size_t type = 0; queue->reserved->containers > 0 && type < ask.size.size(); ++type) {
      if (ask.size[type] > 0 && times(ask.size[type], count) > headroom(*queue, type))
        return QueueRefusal{queue, type, queue->limit(type) < queue->max[type]};
    }
  }
  if (!ask.partition().keeps_room()) return std::nullopt;
  const auto kept =
      lending_refusal(ask.leaf(), ask.size, count, false, [](const auto& queue, std::size_t type) {
        return queue.used()[type] + (queue.reserved->containers > 0 ? queue.reserved->headroom[type] : 0);
      });
  return kept ? std::optional(QueueRefusal{kept->queue, kept->resource, false, true}) : std::nullopt;
}

/// With the user's weight.
inline Amounts user_limit(const SchedulerState& state, const PartitionUser& user) {
  return weighted_user_limit(state.calculator(), Ledger::user_limit(state, *user.leaf), user.user->weight);
}

/// Hadoop tests before it adds a container, so one may cross the limit.
[[gnu::noinline]] inline bool exceeds_limit(const SchedulerState& state, const PartitionUser& user) {
  if (user.user->weight != 1) return state.less(user_limit(state, user), user.used());
  const Amounts& limit = Ledger::user_limit(state, *user.leaf);
  // Most users are within the limit in every resource, which takes no division to see.
  const auto exceeds = [&](std::size_t type) { return user.used()[type] > limit[type]; };
  return state.any_counted(exceeds) && state.less(limit, user.used());
}

/// The same, without working the limit out for a user who is within the least that it can be.
inline bool over_user_limit(const SchedulerState& state, const PartitionUser& user) {
  const PartitionQueue& leaf = *user.leaf;
  // The ratios are shares of the label, and the test is in shares of the cluster.
  const bool is_within = leaf.leaf_usage->ratios_known && user.usage->ratio < leaf.terms.surely_within &&
                         user.user->weight == 1 && leaf.partition->total() == state.cluster_total();
  return !is_within && exceeds_limit(state, user);
}

/// The most that the user's limit can be, whoever else is active.
inline Amounts user_ceiling(const SchedulerState& state, const PartitionUser& user) {
  return highest_user_limit(state.calculator(), user.leaf->terms, user.user->weight);
}

/// Whether the ask's user would be over that with `count` more of its containers, and `besides`.
[[gnu::noinline]] inline bool passes_user_ceiling(const SchedulerState& state, const Ask& ask,
                                                  std::int64_t count, const Amounts* besides = nullptr) {
  Amounts used = ask.user().used();
  if (besides != nullptr) used.add(*besides);
  used.cap(kMaxAmount);
  for (std::size_t type = 0; type < used.size(); ++type)
    used[type] += std::min(times(ask.size[type], count), kMaxAmount);
  return state.less(user_ceiling(state, ask.user()), used);
}

/// Whether `count` containers would take room under the user's limit that is held for its gangs.
inline bool takes_user_hold(const SchedulerState& state, const Ask& ask, std::int64_t count) {
  if (ask.partition().root()->held->containers == 0) [[likely]]
    return false;
  const UserReserve& held = *ask.user().held;
  if (held.room.containers == 0) return false;
  Amounts room = held.room.headroom;
  // The last container may cross the limit, and any of the gangs may be the last to start.
  for (std::size_t type = 0; type < room.size(); ++type) {
    const auto amount = [&](const Amounts* size) { return (*size)[type]; };
    room[type] -= amount(std::ranges::min(held.sizes, {}, amount));
  }
  return passes_user_ceiling(state, ask, count, &room);
}

struct UserRefusal {
  std::int64_t started = 0;  ///< containers before the one that is refused
  Amounts used;              ///< by then
  Amounts limit;
};

/// Whether the user limit would refuse the ask's next container once that many had started.
inline std::optional<UserRefusal> user_refusal_after(const SchedulerState& state, const Ask& ask,
                                                     std::int64_t started) {
  const ResourceCalculator& calculator = state.calculator();
  const PartitionUser& user = ask.user();
  if (started == 0) {
    if (!over_user_limit(state, user)) return std::nullopt;
    return UserRefusal{0, user.used(), user_limit(state, user)};
  }
  const PartitionQueue& leaf = ask.leaf();
  const Amounts& total = leaf.partition->total();
  Amounts used = user.used();
  used.add(ask.size, started);
  UserLoad load = Ledger::load(state, leaf);
  load.active_used.add(ask.size, started);
  load.ratio_sum += usage_ratio(calculator, used, total) - user.usage->ratio;
  const Amounts limit = weighted_user_limit(
      calculator, compute_user_limit(calculator, leaf.terms, load, leaf.queue->active_weight(), total),
      user.user->weight);
  if (!state.less(limit, used)) return std::nullopt;
  return UserRefusal{started, used, limit};
}

/// Where the user limit would stop `count` containers that start one after another. They must be
/// within the queues' max.
inline std::optional<UserRefusal> user_refusal(const SchedulerState& state, const Ask& ask,
                                               std::int64_t count) {
  for (std::int64_t started = 0; started < count; ++started) {
    if (auto refusal = user_refusal_after(state, ask, started)) return refusal;
  }
  return std::nullopt;
}

}  // namespace capsched::alloc
