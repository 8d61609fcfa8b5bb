// Making proposals, and settling them.
#include "allocator/coordinator.hpp"
#include "allocator/preemption/round.hpp"

namespace capsched::alloc {
namespace {

// The rest of a gang waits for the host's answer to its minimum, and must not lose its turn by that.
bool must_await_answer(const Ask& ask) { return ask.is_forming() && ask.pending() > 0; }

}  // namespace

// Books the ask's next proposal, each container on the node that `node_for` gives for its position.
void Coordinator::propose(const Ask& ask, Batch& batch, const auto& node_for) {
  const std::int64_t count = ask.batch();
  ams_.follow_proposal(ask);
  Slot last = kNoSlot;
  for (std::int64_t at = 0; at < count; ++at) {
    const Node& node = *node_for(at);
    last = ledger_.add_to_proposal(last, ask, node);
    batch.containers.emplace_back() = {state_.containers()[last].id, node.id};
  }
  const Slot slot = state_.containers()[last].proposal;
  const Container& first = state_.containers()[slot];
  Proposal& proposal = batch.proposals.emplace_back();
  if (const Preferences* prefer = ask.preferences()) {
    proposal.locality = match_of(*prefer, *first.node).value_or(Locality::kAnywhere);
    delays_.follow_container(ask, *first.node, proposal.locality);
  }
  proposal.id = ProposalId{index_of(first.id)};
  proposal.app = ask.app->id;
  proposal.ask = ask.key;
  proposal.containers = std::span(batch.containers).last(count);
  proposal.borrowed = first.node->partition != &ask.partition();
  ledger_.finish_proposal(slot, count, proposal.locality);
  proposal.ask_wants_more = ask.pending() > 0;
  if (ask.is_forming()) demand_.update(ask);
}

// For an ask that has won its turn on that label, and so may have overtaken others.
void Coordinator::propose_in_turn(const Ask& ask, const Partition& partition, Batch& batch,
                                  const auto& node_for) {
  AskList overtaken;
  if (starvation_.is_due(partition)) [[unlikely]]
    overtaken = starvation_.overtaken_by(ask, partition);
  Reservations::follow_turn(ask);
  if (hold_review_.any_gang_waits()) hold_review_.follow_turn(ask, partition);
  propose(ask, batch, node_for);
  delays_.count_turn(ask.partition());
  if (!overtaken.empty()) [[unlikely]]
    relieve(overtaken);
}

[[gnu::noinline]] void Coordinator::relieve(const AskList& overtaken) {
  reservations_.reserve_for_first(overtaken);
  for (const Ask* starved : overtaken) {
    if (reservations_.have_failed(*starved) && !ams_.concerns(*starved)) hold_review_.follow(*starved);
  }
}

// Preemption sees the nodes as if nothing were reserved or claimed. What it then
// claims comes first.
void Coordinator::with_all_room_open(const auto& work) {
  const NodeList suspended = reservations_.suspend();
  refresh();
  claims_.free_room();
  work();
  holds_.restore_all();
  claims_.keep_room();
  reservations_.resume(suspended);
}

Turn Coordinator::whose_turn() {
  const Turn turn = next_turn(state_, [&](const Partition& partition) {
    if (partition.sizes().any_shared()) return shared_classes_.turn_on(partition);
    return turn_on_label(state_, partition, sought_on(partition),
                         [&](const Ask& ask) { return turn_of(state_, ask); });
  });
  if (turn.ask != nullptr || state_.lenders().empty()) return turn;
  return borrowing_.next_turn([&](const Ask& ask, const Node& node) { return ams_.node_instead(ask, node); });
}

// Returns whether the batch may go on.
[[gnu::noinline]] bool Coordinator::serve_gang(const Ask& ask, const Partition& partition, Batch& batch) {
  if (const auto plan = gangs_.plan_or_park(ask)) {
    propose_in_turn(ask, partition, batch,
                    [&](std::int64_t at) { return plan->empty() ? choose_node(state_, ask) : (*plan)[at]; });
  }
  return !must_await_answer(ask);
}

// Proposes the ask's next containers, or takes it out of the index. Returns whether the batch may go on.
bool Coordinator::serve(Turn turn, Batch& batch) {
  const Ask& ask = *turn.ask;
  const Partition& partition = *turn.node->partition;
  const bool is_at_home = &partition == &ask.partition();
  if (is_at_home && over_user_limit(state_, ask.user())) {
    blocked_users_.block(ask.user());
    return true;
  }
  if (ask.gang) return serve_gang(ask, partition, batch);
  if (ask.preferences() != nullptr && is_at_home) turn.node = delays_.take_turn_at(ask, partition);
  if (turn.node == nullptr) {
    delays_.park(ask);
    rack_watch_.watch(ask, true);
  } else if (const Node* node = ams_.node_instead(ask, *turn.node)) {
    propose_in_turn(ask, partition, batch, [&](std::int64_t) { return node; });
  } else {
    ams_.park(ask);
  }
  return true;
}

// Returns whether the batch may go on.
[[gnu::noinline]] bool Coordinator::start_held_gangs(std::size_t most, Batch& batch) {
  bool goes_on = true;
  demand_.end_back_offs();
  for (const Hold& hold : holds_.all()) {
    const Ask& ask = *hold.ask;
    if (batch.proposals.size() >= most) return false;
    if (!wants_room(ask) || ask.is_backing_off() || !state_.containers().has_room(ask.batch()) ||
        !limits_could_allow(state_, ask))
      continue;
    holds_.set_lifted(ask, true);
    const std::optional<NodeList> nodes = nodes_for_gang(state_, planner_, ask, hold.nodes);
    holds_.set_lifted(ask, false);
    room_.announce();
    if (!nodes || !(ask.gang || ams_.allows(ask, *nodes->front()))) continue;
    const bool passes_share = user_refusal(state_, ask, ask.batch()).has_value();
    propose(ask, batch, [&](std::int64_t at) { return (*nodes)[at]; });
    batch.proposals.back().passes_user_share = passes_share;
    goes_on &= !must_await_answer(ask);
  }
  return goes_on;
}

void Coordinator::propose_out_of_turn(Turn turn, Batch& batch) {
  const bool passes_share = over_user_limit(state_, turn.ask->user());
  propose(*turn.ask, batch, [&](std::int64_t) { return turn.node; });
  batch.proposals.back().passes_user_share = passes_share;
}

// Returns whether it has proposed anything.
[[gnu::noinline]] bool Coordinator::backfill(std::size_t most, Batch& batch) {
  const std::size_t before = batch.proposals.size();
  while (batch.proposals.size() < most && state_.containers().has_room(1)) {
    rerank_paths();
    const Turn turn = backfill_.next_turn();
    if (turn.ask == nullptr) break;
    propose_out_of_turn(turn, batch);
  }
  return batch.proposals.size() > before;
}

[[gnu::noinline]] bool Coordinator::end_stall(Batch& batch) {
  const Turn turn = state_.containers().has_room(1) ? hold_review_.turn_in_stalled_leaf() : Turn{};
  if (turn.ask != nullptr) propose_out_of_turn(turn, batch);
  return turn.ask != nullptr;
}

// Returns whether there may be more to propose. Holds go before reservations.
[[gnu::noinline]] bool Coordinator::review_holds(bool is_last) {
  rerank_paths();
  if (!hold_review_.end_decision(is_last)) return false;
  is_stalled_ = hold_review_.turn_in_stalled_leaf().ask != nullptr;
  const bool had_holds = !holds_.all().empty();
  const NodeList suspended = reservations_.suspend();
  room_.with_stopping_free(
      [&] { hold_review_.review([&](const Ask& ask) { return claims_.explain_own(ask).has_value(); }); });
  reservations_.resume(suspended);
  return had_holds || !holds_.all().empty() || is_stalled_;
}

// Returns whether the batch may go on.
[[gnu::noinline]] bool Coordinator::serve_claims(std::size_t most, Batch& batch) {
  bool goes_on = true;
  with_all_room_open([&] {
    demand_.end_back_offs();
    // Each claim was proven beside the holds of its round, and goes before those planned since.
    holds_.lift_if([](const Hold&) { return true; });
    claims_.serve(most, [&](const Ask& ask, const NodeList& nodes) {
      propose(ask, batch, [&](std::int64_t at) { return nodes[at]; });
      goes_on &= !must_await_answer(ask);
      return batch.proposals.back().id;
    });
  });
  return goes_on;
}

[[gnu::noinline]] void Coordinator::serve_reservations(std::size_t most, Batch& batch) {
  wake_unblocked();
  while (batch.proposals.size() < most) {
    const Turn turn = reservations_.next_fulfilled();
    if (turn.ask == nullptr) break;
    if (ams_.allows(*turn.ask, *turn.node))
      propose(*turn.ask, batch, [&](std::int64_t) { return turn.node; });
  }
}

// Room that has been cleared goes to those that it is for, before anybody has a turn.
bool Coordinator::fill(std::size_t most, Batch& batch) {
  if (claims_.ready() && !serve_claims(most, batch)) return true;
  const bool looks_at_holds = holds_.next_look() <= state_.now();
  if (looks_at_holds && !start_held_gangs(most, batch)) return true;
  if (reservations_.any_due()) serve_reservations(most, batch);
  const auto may_have_room = [](const auto& partition) {
    return !partition->open_nodes().empty() || partition->lends_to != nullptr;
  };
  while (batch.proposals.size() < most) {
    // On a full cluster that can wait for the next release.
    if (std::ranges::any_of(state_.partitions(), may_have_room)) rerank_paths();
    wake_unblocked();
    const Turn turn = state_.containers().has_room(1) ? whose_turn() : Turn{};
    if (turn.ask == nullptr) {
      CommonBlacklist::rebuild(state_);
      if (looks_at_holds && backfill(most, batch)) return true;
      if (looks_at_holds) holds_.end_look();
      if (std::exchange(is_stalled_, false) && end_stall(batch)) return true;
      return false;
    }
    if (!serve(turn, batch)) break;
  }
  return true;
}

[[gnu::noinline, gnu::flatten]] bool Coordinator::decide(std::size_t most, Batch& batch) {
  batch.proposals.clear();
  batch.containers.clear();
  refresh();
  next_release_.second_step();
  bool more = fill(most, batch);
  next_release_.third_step();
  if (hold_review_.any_gang_waits()) more |= review_holds(!more);
  // The containers may have moved as their vector grew.
  const ProposedContainer* next = batch.containers.data();
  for (Proposal& proposal : batch.proposals) {
    proposal.containers = {next, proposal.containers.size()};
    next += proposal.containers.size();
  }
  return more;
}

bool Coordinator::confirm(Slot proposal) {
  const Ask& ask = *state_.containers()[proposal].ask;
  const bool formed_gang = ask.counts->forming == proposal;
  demand_.forgive_rejections(ask);
  ledger_.confirm(proposal);
  if (formed_gang) demand_.update(ask);
  return (ask.gang || HoldReview::knows(ask)) && end_hold(ask, formed_gang);
}

[[gnu::noinline]] bool Coordinator::end_hold(const Ask& ask, bool formed_gang) {
  // Its hold lasts until now, in case the host rejects the proposal.
  const bool had_hold = hold_review_.forget(ask);
  if (ask.gang || had_hold) hold_review_.follow(ask);
  return had_hold || (formed_gang && ask.pending() > 0);
}

void Coordinator::reject(Slot proposal) {
  demand_.back_off(*state_.containers()[proposal].ask);
  withdraw(proposal);
}

// Undoes a proposal without holding it against its ask.
void Coordinator::withdraw(Slot proposal) {
  const ProposalId id{index_of(state_.containers()[proposal].id)};
  const Ask& ask = *state_.containers()[proposal].ask;
  ledger_.withdraw(proposal);
  demand_.update(ask);
  drop_if_spent(ask);
  claims_.reopen(id);
}

PreemptionRound Coordinator::preempt(const PreemptionSettings& settings) {
  PreemptionRound round;
  refresh();
  queue_refresh_.include_idle();
  backfill_.follow_preemption(settings);
  holds_.follow_change();
  turnover_.begin_round(settings.turnover_horizon);
  with_all_room_open([&] {
    room_.with_stopping_free([&] {
      wake_unblocked();
      round = Round(state_, planner_, ams_, Trials(ledger_), claims_, holds_, turnover_, settings).run();
    });
    for (const Victim& victim : round.kills) release(state_.containers().find(victim.container.id));
  });
  if (!round.kills.empty()) follow_news();
  // A claim takes the place of a hold.
  for (const HeldPlacement& claim : round.held) {
    if (!holds_.all().empty()) holds_.cancel(state_.find(claim.app)->asks.at(claim.ask));
  }
  return round;
}

}  // namespace capsched::alloc
