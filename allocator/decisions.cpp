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
  if (ask.is_forming()) demand_.update(ask);
}

// For an ask that has won its turn on that label, and so may have overtaken others.
void Coordinator::propose_in_turn(const Ask& ask, const Partition& partition, Batch& batch,
                                  const auto& node_for) {
  const AskList overtaken =
      starvation_.is_due(partition) ? starvation_.overtaken_by(ask, partition) : AskList{};
  reservations_.follow_turn(ask);
  propose(ask, batch, node_for);
  delays_.count_turn(ask.partition());
  if (!overtaken.empty()) reservations_.reserve_for_first(overtaken);
}

// Preemption sees the nodes as if nothing were reserved or claimed. What it then claims comes first.
void Coordinator::with_all_room_open(const auto& work) {
  const NodeList suspended = reservations_.suspend();
  refresh();
  claims_.free_room();
  work();
  claims_.keep_room();
  reservations_.resume(suspended);
}

Turn Coordinator::whose_turn() {
  const Turn turn = next_turn(state_, [&](const Partition& partition) {
    if (partition.sizes().any_shared()) return shared_classes_.turn_on(partition);
    return turn_on_label(state_, partition, sought_on(partition),
                         [&](const Ask& ask) { return turn_of(state_, ask); });
  });
  return turn.ask != nullptr || state_.lenders().empty() ? turn : borrowing_.next_turn();
}

// Proposes the ask's next containers, or takes it out of the index. Returns whether the batch may go on.
bool Coordinator::serve(Turn turn, Batch& batch) {
  const Ask& ask = *turn.ask;
  const Partition& partition = *turn.node->partition;
  const bool is_at_home = &partition == &ask.partition();
  if (is_at_home && over_user_limit(state_, ask.user())) {
    blocked_users_.block(ask.user());
  } else if (ask.gang) {
    if (const auto plan = gangs_.plan_or_park(ask)) {
      propose_in_turn(ask, partition, batch, [&](std::int64_t at) {
        return plan->empty() ? choose_node(state_, ask) : (*plan)[at];
      });
    }
    return !must_await_answer(ask);
  } else {
    if (ask.preferences() != nullptr && is_at_home) turn.node = delays_.take_turn_at(ask, partition);
    if (turn.node == nullptr) {
      delays_.park(ask);
      rack_watch_.watch(ask, true);
    } else {
      propose_in_turn(ask, partition, batch, [&](std::int64_t) { return turn.node; });
    }
  }
  return true;
}

// Room that has been cleared goes to those that it is for, before anybody has a turn.
bool Coordinator::fill(std::size_t most, Batch& batch) {
  if (claims_.ready()) {
    bool awaits_answer = false;
    with_all_room_open([&] {
      demand_.end_back_offs();
      claims_.serve(most, [&](const Ask& ask, const NodeList& nodes) {
        propose(ask, batch, [&](std::int64_t at) { return nodes[at]; });
        awaits_answer |= must_await_answer(ask);
        return batch.proposals.back().id;
      });
    });
    if (awaits_answer) return true;
  }
  if (!reservations_.timers().empty()) {
    wake_unblocked();
    while (batch.proposals.size() < most) {
      const Turn turn = reservations_.next_fulfilled();
      if (turn.ask == nullptr) break;
      propose(*turn.ask, batch, [&](std::int64_t) { return turn.node; });
    }
  }
  const auto may_have_room = [](const auto& partition) {
    return !partition->open_nodes().empty() || partition->lends_to != nullptr;
  };
  while (batch.proposals.size() < most) {
    // On a full cluster that can wait for the next release.
    if (std::ranges::any_of(state_.partitions(), may_have_room)) rerank_paths();
    wake_unblocked();
    if (!state_.containers().has_room(1)) return false;
    const Turn turn = whose_turn();
    if (turn.ask == nullptr) {
      CommonBlacklist::rebuild(state_);
      return false;
    }
    if (!serve(turn, batch)) break;
  }
  return true;
}

bool Coordinator::decide(std::size_t most, Batch& batch) {
  batch.proposals.clear();
  batch.containers.clear();
  refresh();
  const bool more = fill(most, batch);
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
  return formed_gang && ask.pending() > 0;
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
  with_all_room_open([&] {
    room_.announce_claims();
    wake_unblocked();
    round = Round(state_, planner_, Trials(ledger_), claims_, settings).run();
    for (const Victim& victim : round.kills) release(state_.containers().find(victim.container.id));
  });
  return round;
}

}  // namespace capsched::alloc
