#include "allocator/decisions.hpp"

#include <algorithm>
#include <utility>

#include "allocator/borrowing.hpp"
#include "allocator/demand_index.hpp"
#include "allocator/gang.hpp"
#include "allocator/gang_watch.hpp"
#include "allocator/heartbeats.hpp"
#include "allocator/holds.hpp"
#include "allocator/ledger.hpp"
#include "allocator/node_index.hpp"
#include "allocator/preferences.hpp"
#include "allocator/reporting.hpp"
#include "allocator/reservations.hpp"
#include "allocator/rules.hpp"
#include "allocator/search.hpp"
#include "allocator/shunning.hpp"
#include "allocator/starvation.hpp"

namespace capsched::alloc {
namespace {

constexpr Millis kFirstBackOff = 10;
constexpr int kMaxDoublings = 9;

// Books `count` containers as one proposal, each on the node that `node_for` gives for its position.
template <class NodeFor>
void propose(Books& books, Ask& ask, std::int64_t count, Batch& batch, NodeFor node_for) {
  const bool forms_gang = ask.gang && ask.held < ask.gang->min;
  Slot first = kNoSlot;
  Slot last = kNoSlot;
  for (std::int64_t at = 0; at < count; ++at) {
    Node& node = *node_for(at);
    const Slot slot = books.containers.add();
    book(books, slot, ask, node, ask.size);
    (first == kNoSlot ? first : books.containers[last].next_proposed) = slot;
    last = slot;
    books.containers[slot].proposal = first;
    batch.containers.push_back({books.containers[slot].id, node.id});
  }
  const Locality locality = ask.preferred ? use_match(books, ask, first) : Locality::kAnywhere;
  set_counts(books, ask, ask.count, ask.proposed + count);
  if (forms_gang) {
    ask.forming = first;
    seat_ask(ask);
  }
  Proposal& proposal = batch.proposals.emplace_back();
  proposal.id = ProposalId{index_of(books.containers[first].id)};
  proposal.app = ask.app->id;
  proposal.ask = ask.key;
  proposal.locality = locality;
  proposal.borrowed = books.containers[first].node->partition != ask.lane->partition;
}

// For an ask that has won its turn on that label, and so may have overtaken others.
template <class NodeFor>
void propose_in_turn(Books& books, Ask& ask, Partition& partition, Batch& batch, NodeFor node_for) {
  const bool review = starvation_review_due(books, partition);
  const std::vector<Ask*> overtaken = review ? overtaken_by(books, ask, partition) : std::vector<Ask*>{};
  ask.overtaken = false;
  propose(books, ask, ask.batch(), batch, node_for);
  ++ask.lane->partition->turns;
  if (follows_heartbeats(books)) use_heartbeat(books, ask, partition);
  if (review) review_starvation(books, partition, overtaken);
}

// Proposes the gang's next containers, or parks it where the obstacle's end will find it.
void serve_gang(Books& books, Ask& ask, Batch& batch) {
  const std::int64_t count = ask.batch();
  if (park_if_watched(books, ask, count)) return;
  if (const auto refusal = queue_refusal(ask, count)) return park_at_queue(books, ask, count, *refusal);
  if (const auto refusal = kept_refusal(ask, count)) return park_at_queue(books, ask, count, *refusal);
  if (table_has_room(books, count)) {
    if (const auto refusal = user_refusal(books, ask, count)) {
      // Waiting for nodes costs the others less, so that comes first.
      if (!park_and_watch(books, ask, count)) park_at_user_limit(books, ask, count, *refusal);
      return;
    }
    const GangFit fit = fit_gang(books, ask, count);
    if (fit.containers >= count) {
      const std::vector<Node*> plan = plan_gang(books, ask, count, fit);
      return propose_in_turn(books, ask, *ask.lane->partition, batch, [&](std::int64_t at) {
        return plan.empty() ? choose_node(books, ask) : plan[at];
      });
    }
    if (park_and_watch(books, ask, count)) return;
  }
  park(ask, ask.lane->partition->parked, ordinal(times(ask.size[kMemory], count)));
}

void serve_one(Books& books, Turn turn, Batch& batch) {
  Ask& ask = *turn.ask;
  Partition& partition = *turn.node->partition;
  // A borrower has met its preferences in the search.
  if (ask.preferred && turn.kind == Turn::Kind::kChosen && &partition == ask.lane->partition)
    turn.node = take_turn_at(books, ask, partition);
  if (turn.node == nullptr) return park_until_delay_ends(books, ask);
  propose_in_turn(books, ask, partition, batch, [&](std::int64_t) { return turn.node; });
}

void serve_holds(Books& books, std::size_t most, Batch& batch) {
  wake_unblocked(books);
  while (batch.proposals.size() < most) {
    const Turn turn = next_cleared(books);
    if (turn.ask == nullptr) return;
    propose(books, *turn.ask, 1, batch, [&](std::int64_t) { return turn.node; });
  }
}

bool may_start(const Books& books, const Claim& claim, const Ask& ask) {
  const std::int64_t count = ask.batch();
  if (!table_has_room(books, count) || queue_refusal(ask, count)) return false;
  // Once containers have been killed for it, a user limit that has moved since must not waste that.
  if (claim.stage != Claim::Stage::kCleared && user_refusal(books, ask, count)) return false;
  return all_fit(books, ask, nodes_of(books, claim));
}

// Returns whether the claim has become a proposal.
bool serve_claim(Books& books, const Claim& claim, std::size_t most, Batch& batch) {
  Ask* ask = claim.stage == Claim::Stage::kEvicting ? nullptr : wanting_ask(books, claim);
  if (ask == nullptr) return false;
  if (batch.proposals.size() >= most || ask->parked_in == &books.backing_off) {
    books.claims.ready = true;
    return false;
  }
  if (!may_start(books, claim, *ask)) return false;
  propose(books, *ask, ask->batch(), batch, [&](std::int64_t at) { return books.find(claim.nodes[at]); });
  books.claims.proposed.emplace(batch.proposals.back().id, claim);
  return true;
}

// The room that preemption has cleared goes to its claims before anybody has a turn.
void serve_claims(Books& books, std::size_t most, Batch& batch) {
  end_reservations(books);
  const std::vector<Node*> lifted = lift_holds(books);
  books.claims.ready = false;
  free_held_room(books);
  wake_unblocked(books);
  for (Claim& claim : std::exchange(books.claims.open, {})) {
    if (!serve_claim(books, claim, most, batch)) books.claims.open.push_back(std::move(claim));
  }
  hold_room(books);
  restore_holds(books, lifted);
}

Turn whose_turn(Books& books) {
  if (follows_heartbeats(books)) return turn_at_next_heartbeat(books);
  const Turn turn = next_turn(books);
  return turn.ask != nullptr || books.lenders.empty() ? turn : next_borrower(books);
}

bool fill_batch(Books& books, std::size_t most, Batch& batch) {
  if (books.claims.ready) serve_claims(books, most, batch);
  if (!books.holds.empty()) serve_holds(books, most, batch);
  while (batch.proposals.size() < most) {
    wake_unblocked(books);
    if (!table_has_room(books, 1)) return false;
    Turn turn = whose_turn(books);
    if (turn.ask == nullptr) {
      find_shunned(books);
      return false;
    }
    const bool borrows = turn.node->partition != turn.ask->lane->partition;
    if (!borrows && follows_reports(books, *turn.node->partition)) turn = turn_at_next_report(books, turn);
    Ask& ask = *turn.ask;
    if (!borrows && over_user_limit(books, *ask.lane->user)) {
      block_user(books, *ask.lane->user);
    } else if (turn.kind == Turn::Kind::kReserves) {
      reserve(books, *turn.node, ask);
    } else if (ask.gang) {
      serve_gang(books, ask, batch);
      // The rest of the gang waits for the host's answer, and must not lose its turn by that.
      if (ask.forming != kNoSlot && ask.pending() > 0) break;
    } else {
      serve_one(books, turn, batch);
    }
  }
  return true;
}

// Returns whether the proposal was the one that the rest of its gang waits for.
bool end_forming(Ask& ask, Slot proposal) {
  if (ask.forming != proposal) return false;
  ask.forming = kNoSlot;
  seat_ask(ask);
  return true;
}

void back_off(Books& books, Ask& ask) {
  if (ask.parked_in == &books.backing_off) return;
  const Millis delay = kFirstBackOff << ask.rejections;
  ask.rejections = std::min(ask.rejections + 1, kMaxDoublings);
  ask.retry_at = after(books.now, delay);
  park(ask, books.backing_off, ordinal(ask.retry_at));
}

}  // namespace

bool decide(Books& books, std::size_t most, Batch& batch) {
  batch.proposals.clear();
  batch.containers.clear();
  refresh(books);
  for (const auto& partition : books.partitions) {
    if (std::exchange(partition->ended, false))
      partition->quiet_from = after(books.now, books.settings.patience);
  }
  const bool more = fill_batch(books, most, batch);
  const ProposedContainer* next = batch.containers.data();
  for (Proposal& proposal : batch.proposals) {
    const ProposedContainer* first = next;
    for (Slot slot = find_proposal(books, proposal.id); slot != kNoSlot;
         slot = books.containers[slot].next_proposed)
      ++next;
    proposal.containers = {first, next};
  }
  return more;
}

Slot find_proposal(const Books& books, ProposalId id) {
  const Slot slot = books.containers.find(ContainerId{index_of(id)});
  return slot != kNoSlot && books.containers[slot].proposal == slot ? slot : kNoSlot;
}

bool confirm(Books& books, Slot proposal) {
  Ask& ask = *books.containers[proposal].ask;
  std::int64_t count = 0;
  for (Slot slot = proposal; slot != kNoSlot; slot = books.containers[slot].next_proposed) {
    books.containers[slot].proposal = kNoSlot;
    ++count;
  }
  ask.rejections = 0;
  if (ask.preferred) settle_match(ask, proposal, true);
  set_counts(books, ask, std::max<std::int64_t>(0, ask.count - count), ask.proposed - count);
  return end_forming(ask, proposal) && ask.pending() > 0;
}

void reject(Books& books, Slot proposal) {
  back_off(books, *books.containers[proposal].ask);
  withdraw(books, proposal);
}

void withdraw(Books& books, Slot proposal) {
  const ProposalId id{index_of(books.containers[proposal].id)};
  Ask& ask = *books.containers[proposal].ask;
  std::int64_t count = 0;
  for (Slot slot = proposal; slot != kNoSlot; ++count) {
    const Slot next = books.containers[slot].next_proposed;
    unbook(books, slot);
    slot = next;
  }
  if (ask.preferred) settle_match(ask, proposal, false);
  set_counts(books, ask, ask.count, ask.proposed - count);
  end_forming(ask, proposal);
  drop_if_spent(ask);
  reopen_claim(books, id);
}

}  // namespace capsched::alloc
