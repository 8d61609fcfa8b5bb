#include "allocator/stock/walk/commit.hpp"

#include "allocator/stock/state/users.hpp"

namespace capsched::stock {
namespace {

bool is_below(const Container& container, const PartitionQueue& parent) {
  if (container.node->partition != parent.partition) return false;
  const Queue* queue = container.ask->app->leaf;
  while (queue != nullptr && queue != parent.queue) queue = queue->parent;
  return queue != nullptr;
}

/// The walk has counted their killable containers as room, and now takes it.
void bring_parents_within_max(State& state, const PartitionQueue& leaf,
                              std::vector<RunningContainer>& killed) {
  for (const PartitionQueue* parent = leaf.parent; parent != nullptr; parent = parent->parent) {
    auto next = state.killable().begin();
    while (next != state.killable().end() &&
           state.calculator().less(parent->max, parent->used, leaf.partition->total)) {
      const Slot slot = (next++)->second;
      if (is_below(state.containers()[slot], *parent)) killed.push_back(state.kill(slot));
    }
  }
}

}  // namespace

Sacrifice sacrifice_for(const State& state, const Offer& offer, const Node& node, Answer answer) {
  Sacrifice sacrifice;
  if (answer == Answer::kTrade) sacrifice.traded = reservation_to_trade(state, *offer.ask, offer.to_free);
  if (answer == Answer::kReserve || !offer.may_kill) return sacrifice;
  Amounts room = node.free;
  node.containers.for_each(state.containers(), [&](Slot slot) {
    const Container& container = state.containers()[slot];
    if (!container.killable || fits(state.calculator(), offer.ask->size, room)) return;
    room.add(container.size);
    sacrifice.killed.push_back(slot);
  });
  return sacrifice;
}

const PartitionQueue* refusing_queue(const State& state, const Offer& offer, const Sacrifice& sacrifice) {
  Amounts freed = sacrifice.traded != nullptr ? sacrifice.traded->reserved->size : state.zero();
  for (const Slot slot : sacrifice.killed) freed.add(state.containers()[slot].size);
  PartitionQueue& leaf = *offer.leaf;
  const User& user = *offer.ask->app->user;
  const Amounts held = used_by(state, user, leaf.partition->label) - freed;
  if (has_any(state.calculator(), held) &&
      state.less(offer.borrowing ? borrowing_user_limit(state, leaf, user) : user_limit(state, leaf, user),
                 held))
    return &leaf;
  const Amounts more = offer.ask->size - freed;
  for (const PartitionQueue* queue = &leaf; queue != nullptr; queue = queue->parent) {
    if (!fits(state.calculator(), queue->used + more, offer.borrowing ? leaf.partition->total : queue->max))
      return queue;
  }
  return nullptr;
}

Slot commit(State& state, const Offer& offer, Node& node, const Verdict& verdict, const Sacrifice& sacrifice,
            std::vector<RunningContainer>& killed) {
  if (sacrifice.traded != nullptr) state.unreserve(*sacrifice.traded);
  for (const Slot slot : sacrifice.killed) killed.push_back(state.kill(slot));
  const bool was_reserved = node.reserved.has_value();
  Slot proposal = kNoSlot;
  if (verdict.answer == Answer::kReserve) {
    state.reserve(*offer.ask, node);
  } else {
    proposal = state.propose(*offer.ask, node, verdict.locality);
  }
  if (!was_reserved && !state.killable().empty()) bring_parents_within_max(state, *offer.leaf, killed);
  return proposal;
}

}  // namespace capsched::stock
