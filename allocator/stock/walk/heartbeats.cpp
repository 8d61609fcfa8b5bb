#include "allocator/stock/walk/heartbeats.hpp"

#include <algorithm>
#include <utility>

#include "allocator/stock/walk/commit.hpp"

namespace capsched::stock {

void Heartbeats::play(Millis now, std::size_t most, std::vector<Slot>& proposals) {
  Ring& ring = state_.ring();
  ring.refresh();
  if (std::exchange(generation_, ring.generation()) != ring.generation()) unplayed_.reset();
  const Millis from = std::min(next_time_.value_or(now), now);
  if (version_ == state_.version() && next_time_.value_or(kUnlimited) > now) {
    passed_ = now;
    return state_.set_now(now);
  }
  const Turn first = ring.first_turn_at(passed_ == from ? from + 1 : from);
  unplayed_ = std::max(unplayed_.value_or(first), first);
  state_.set_now(from);
  next_time_.reset();
  while (state_.containers().has_room(1)) {
    if (proposals.size() >= most) {
      next_time_ = state_.now();
      break;
    }
    if (const std::optional<UnderWay> so_far = std::exchange(under_way_, std::nullopt)) {
      Node* node = state_.find(so_far->node);
      if (node != nullptr && node->awake && !node->reserved) offer(*node, *so_far, proposals);
      continue;
    }
    const std::optional<Turn> turn = next_turn();
    if (!turn) break;
    const Millis time = ring.time_of(*turn);
    if (time > now) {
      next_time_ = time;
      break;
    }
    unplayed_ = Turn{turn->round, turn->step + 1};
    state_.set_now(time);
    if (time > trails_.good_until()) state_.note_change();
    Node& node = ring.node_of(*turn);
    node.reserved ? offer_reserved(node, proposals) : offer(node, {node.id}, proposals);
  }
  if (next_time_.value_or(kUnlimited) > now) passed_ = now;
  state_.set_now(now);
  version_ = state_.version();
}

[[gnu::flatten]] std::optional<Turn> Heartbeats::next_turn() {
  Ring& ring = state_.ring();
  std::optional<Turn> next;
  const std::span<const Glance> sizes = trails_.sizes_worth_offering();
  if (!sizes.empty() || state_.reservations_due() > 0) {
    next = ring.find(*unplayed_, sizes,
                     [&](const Node& node) { return node.reserved || trails_.is_worth_offering(node); });
  }
  const Millis good_until = trails_.good_until();
  if (good_until == kUnlimited || (next && ring.time_of(*next) <= good_until)) return next;
  return ring.find(std::max(*unplayed_, ring.first_turn_at(good_until + 1)), {&kAnySize, 1},
                   [](const Node&) { return true; });
}

void Heartbeats::offer(Node& node, UnderWay so_far, std::vector<Slot>& proposals) {
  bool is_delayed = false;
  for (const bool borrowing : {false, true}) {
    if (borrowing && node.partition->exclusive) break;
    const Trail& trail = trails_.offer(node, borrowing);
    for (const auto& [offer, verdict] : trail.steps) {
      count_offer(state_, offer, node, verdict);
      is_delayed |= verdict.is_delayed;
    }
    if (!trail.is_taken()) continue;
    const auto& [offer, verdict] = trail.steps.back();
    const Sacrifice sacrifice = sacrifice_for(state_, offer, node, verdict.answer);
    if (refusing_queue(state_, offer, sacrifice) != nullptr) {
      is_delayed |= verdict.locality != Locality::kAnywhere && may_play_restart();
      break;
    }
    const Slot proposal = commit(state_, offer, node, verdict, sacrifice, killed_);
    if (proposal == kNoSlot) return;
    proposals.push_back(proposal);

    const StockScheduling& pace = state_.scheduling();
    ++so_far.assigned;
    if (verdict.locality == Locality::kAnywhere) ++so_far.off_switch;
    if (!pace.asynchronous_interval && pace.multiple_assignments &&
        so_far.off_switch < pace.off_switch_per_heartbeat &&
        (pace.assignments_per_heartbeat == -1 || so_far.assigned < pace.assignments_per_heartbeat))
      under_way_ = so_far;
    return;
  }
  if (!is_delayed) trails_.set_aside(node);
}

/// Even a container that is refused restarts its ask's locality delay, which gives those behind it a turn.
/// That can go round for ever, so it is played only until each node could have had such a turn.
bool Heartbeats::may_play_restart() {
  if (std::exchange(restarts_.version, state_.version()) != state_.version()) restarts_.count = 0;
  return ++restarts_.count <= 2 * state_.node_count();
}

/// No limit is checked again. A reservation that is no longer needed is dropped, and that takes up the offer.
void Heartbeats::offer_reserved(Node& node, std::vector<Slot>& proposals) {
  Ask& ask = *node.reserved->ask;
  if (ask.pending == 0) return state_.unreserve(node);
  PartitionQueue& leaf = state_.on(*node.partition, *ask.app->leaf);
  const Offer offer{.ask = &ask, .leaf = &leaf, .may_kill = may_kill(state_, leaf)};
  const Verdict verdict = judge(state_, offer, node, true);
  if (verdict.answer != Answer::kAllocate || !takes_containers(node.spec.state)) {
    if (!takes_containers(node.spec.state) || !verdict.is_delayed || takes_node(verdict.answer))
      state_.set_due(node, false);
    return;
  }
  // This offer counts like the failed ones before it, and restarts no delay.
  if (verdict.is_opportunity) ++ask.missed;
  proposals.push_back(
      commit(state_, offer, node, verdict, sacrifice_for(state_, offer, node, verdict.answer), killed_));
}

}  // namespace capsched::stock
