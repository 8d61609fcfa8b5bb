#include "allocator/search.hpp"

#include "allocator/node_index.hpp"
#include "allocator/obstruction.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

Turn turn_in_queue(const Books& books, const QueueLane& lane, SizeMask fitting, Rivalry* rivalry) {
  if (lane.children.empty()) {
    prefetch_until(&lane, &lane.members);
    return first_in_leaf(lane.users, fitting, [&](Ask& ask) { return turn_of(books, ask, rivalry); });
  }
  Turn turn;
  lane.children.find(fitting, [&](const auto& child) {
    turn = turn_in_queue(books, *child.item, fitting & child.mask, rivalry);
    return turn.ask != nullptr;
  });
  return turn;
}

SizeMask fitting_and_wanted(const Partition& partition) {
  return partition.emptiest.empty() || partition.root() == nullptr
             ? 0
             : partition.emptiest.mask() & partition.root()->seat.mask;
}

Rank rank_of(const Partition& partition) {
  return {ordinal(partition.root()->used_share), index_of(partition.label)};
}

}  // namespace

Turn turn_of(const Books& books, Ask& ask, Rivalry* rivalry) {
  const bool refused = queue_refusal(ask, 1) || (!books.holds.empty() && kept_refusal(ask, 1));
  Node* node = refused ? nullptr : choose_node(books, ask);
  return node == nullptr || (rivalry != nullptr && !rivalry->admits(ask, *node)) ? Turn{} : Turn{&ask, node};
}

Turn turn_on_label(const Books& books, const Partition& partition) {
  const SizeMask fitting = fitting_and_wanted(partition);
  if (fitting == 0) return {};
  const auto search = [&](Rivalry* rivalry) {
    return may_be_obstructed(books, partition) ? turn_past_obstacles(books, partition, rivalry)
                                               : turn_in_queue(books, *partition.root(), fitting, rivalry);
  };
  Turn turn = search(nullptr);
  if (turn.ask == nullptr || !partition.predicts_hadoop) return turn;
  for (Rivalry rivalry; rivalry.open_against(*turn.ask, *turn.node);) {
    const Turn rival = search(&rivalry);
    if (rival.ask == nullptr || rivalry.gave_up()) break;
    turn = rival;
  }
  return turn;
}

Turn next_turn(const Books& books) {
  // A label fails here only if sizes share a class, or an ask is in the way.
  for (const Partition* failed = nullptr;;) {
    const Partition* next = nullptr;
    for (const auto& partition : books.partitions) {
      if (fitting_and_wanted(*partition) == 0) continue;
      if (failed != nullptr && !(rank_of(*failed) < rank_of(*partition))) continue;
      if (next == nullptr || rank_of(*partition) < rank_of(*next)) next = partition.get();
    }
    if (next == nullptr) return {};
    if (const Turn turn = turn_on_label(books, *next); turn.ask != nullptr) return turn;
    failed = next;
  }
}

}  // namespace capsched::alloc
