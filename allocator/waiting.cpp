// Says why asks wait. It works the answer out when asked, so that deciding pays nothing for it.
#include <algorithm>

#include "allocator/coordinator.hpp"

namespace capsched::alloc {

std::optional<Wait> Coordinator::stopped_by_nodes(const Ask& ask, bool with_room) {
  if (follows_topology(ask) || ask.batch() > 1) return planner_.explain(ask);
  if (auto wait = ams_.explain(ask, ask.partition())) return wait;
  if (choose_node(state_, ask) != nullptr) return delays_.explain(ask, ask.partition());
  if (auto wait = reservations_.explain_others(ask)) return wait;
  if (auto wait = holds_.explain_nodes(ask)) return wait;
  if (!ask.app->blacklist.empty() && planner_.nodes_left_out(ask).blacklisted > 0)
    return Wait{.cause = WaitCause::kBlacklisted};
  if (!with_room) return Wait{.cause = WaitCause::kNodesFull};
  return shortage(state_, ask, WaitCause::kNodesFull, extremes_.most_free(ask.partition()));
}

std::optional<Wait> Coordinator::stopped_by_kept_headroom(const Ask& ask) const {
  if (takes_user_hold(state_, ask, ask.batch())) return holds_.explain_limit(ask, nullptr);
  const std::optional<QueueRefusal> reserved = headroom_refusal(ask, ask.batch());
  if (!reserved) return std::nullopt;
  if (auto wait = holds_.explain_limit(ask, reserved->queue)) return wait;
  Wait wait = stopped_by_queue(ask, *reserved);
  if (!reserved->by_lending) wait.used += reserved->queue->reserved->headroom[reserved->resource];
  return wait;
}

// What would still bind on an idle cluster comes first, then limits, then the nodes. A max that is the
// whole label says less than the nodes do. A locality delay ends by itself, so it comes last.
Wait Coordinator::obstacle_at_home(const Ask& ask, bool with_room) {
  if (!ask.app->runnable()) return {.cause = WaitCause::kNotRunnable};
  if (ask.is_backing_off())
    return {.cause = WaitCause::kBackingOff, .limit = number_of(ask.index->parking.rank.value)};
  if (const PartitionQueue* queue = queue_without_access(ask))
    return {.cause = WaitCause::kNoLabelAccess, .queue = queue->id()};
  if (auto wait = claims_.explain_own(ask)) return *wait;
  extremes_.refresh(with_room);
  if (auto wait = no_node_would_do(state_.counted(), ask.size, extremes_.capacities(ask.partition())))
    return *wait;
  if (auto wait = reservations_.explain_own(ask)) return *wait;
  if (auto wait = holds_.explain_own(ask)) return *wait;
  const std::optional<QueueRefusal> full = binding_refusal(ask);
  if (full && !full->by_lending &&
      (full->by_capability || full->queue->max[full->resource] < ask.partition().total()[full->resource]))
    return stopped_by_queue(ask, *full);
  const bool countable = state_.containers().has_room(ask.batch());
  if (const auto refusal = user_refusal(state_, ask, countable && !full ? ask.batch() : 1))
    return stopped_by_user_limit(state_, ask, ask.user(), *refusal);
  const std::optional<Wait> by_nodes = stopped_by_nodes(ask, with_room);
  if (by_nodes && by_nodes->cause != WaitCause::kLocalityDelay)
    return claims_.explain_others(ask).value_or(*by_nodes);
  if (full) return stopped_by_queue(ask, *full);
  if (auto wait = stopped_by_kept_headroom(ask)) return *wait;
  if (!countable) {
    return {.cause = WaitCause::kContainerLimit,
            .needed = ask.batch(),
            .used = static_cast<Amount>(state_.containers().size()),
            .limit = AllocatorSettings::kMaxContainers};
  }
  return by_nodes ? claims_.explain_others(ask).value_or(*by_nodes) : Wait{};
}

// Where a lender has room, what keeps the ask from it says more than its own label does.
Wait Coordinator::obstacle_of(const Ask& ask, bool with_room) {
  Wait wait = obstacle_at_home(ask, with_room);
  const bool lacks_room = wait.cause == WaitCause::kNodesFull || wait.cause == WaitCause::kClearingNodes ||
                          (wait.cause == WaitCause::kQueueMaximum && wait.queue != ask.leaf().id());
  if (lacks_room) wait = turnover_.explain(ask).value_or(wait);
  wait.label = ask.partition().label;
  if (!ask.app->runnable() || !borrowing_.wants_to_borrow(ask) || !state_.containers().has_room(1))
    return wait;
  for (const Partition* lender : state_.lenders()) {
    if (wait.cause == WaitCause::kNextDecision || !borrowing_.has_node_for(ask, *lender)) continue;
    wait = borrowing_.explain(ask, *lender);
    if (wait.cause != WaitCause::kNextDecision) continue;
    wait = ams_.explain(ask, *lender).value_or(wait);
    wait.label = lender->label;
  }
  return wait;
}

Wait Coordinator::explain(const Ask& ask, bool with_room) {
  refresh();
  const std::optional<Wait> refusal = admission_.explain(*ask.app);
  Wait wait = refusal ? *refusal : obstacle_of(ask, with_room);
  wait.ask = ask.key;
  wait.containers = ask.pending();
  const bool names_queue = wait.cause == WaitCause::kQueueMaximum || wait.cause == WaitCause::kCapability ||
                           wait.cause == WaitCause::kNoLabelAccess || wait.cause == WaitCause::kRoomHeld ||
                           wait.cause == WaitCause::kLendingLimit || wait.cause == WaitCause::kHeldForGang;
  if (!refusal && !names_queue) wait.queue = ask.app->user->queue->id;
  return wait;
}

}  // namespace capsched::alloc
