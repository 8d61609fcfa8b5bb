#include "allocator/search.hpp"

#include <utility>

#include "allocator/node_index.hpp"
#include "allocator/obstruction.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

// Users at their limit cross it back and forth with most containers of their leaf, and passing over a few
// costs less than taking them out of the index each time. They get the turn, and so are taken out, if there
// are more of them or the leaf has nobody else.
Turn turn_in_leaf(const Books& books, const QueueLane& leaf, SizeMask fitting, const NodeOffer* offer) {
  constexpr int kMostPassedOver = 4;
  prefetch_until(&leaf, &leaf.members);
  int passed_over = 0;
  const auto test = [&](Ask& ask) { return turn_of(books, ask, offer); };
  const auto passes_over = [&](const UserLane& user) {
    const bool passed = leaf.limits_users && passed_over < kMostPassedOver && over_user_limit(books, user);
    passed_over += passed ? 1 : 0;
    return passed;
  };
  const Turn turn = first_in_leaf(leaf.users, fitting, test, passes_over);
  return turn.ask != nullptr || passed_over == 0 ? turn : first_in_leaf(leaf.users, fitting, test);
}

Turn turn_in_queue(const Books& books, const QueueLane& lane, SizeMask fitting, const NodeOffer* offer) {
  if (lane.children.empty()) return turn_in_leaf(books, lane, fitting, offer);
  Turn turn;
  lane.children.find(fitting, [&](const auto& child) {
    turn = turn_in_queue(books, *child.item, fitting & child.mask, offer);
    return turn.ask != nullptr;
  });
  return turn;
}

// The first leaf that wants a fitting class nearly always has the turn, so that one is found in a loop.
Turn turn_from_root(const Books& books, const QueueLane& root, SizeMask fitting) {
  const QueueLane* lane = &root;
  SizeMask allowed = fitting;
  while ((lane->children.mask() & allowed) != 0) {
    const auto& child = lane->children.first(allowed);
    lane = child.item;
    allowed &= child.mask;
  }
  const Turn turn = turn_in_leaf(books, *lane, allowed, nullptr);
  return turn.ask != nullptr ? turn : turn_in_queue(books, root, fitting, nullptr);
}

// Where its size has a class to itself, the masks that rank its queues have the answer.
bool within_queues(const Ask& ask) {
  SizeMask allowed = ask.size_class & ask.lane->partition->sizes.exact(ask.size.size());
  for (const QueueLane* lane = ask.lane->user->leaf; lane != nullptr; lane = lane->parent)
    allowed &= lane->within_max;
  return allowed != 0 || !queue_refusal(ask, 1);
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

bool comes_before(const Ask* a, const Ask* b) {
  const QueueLane* of_a = a->lane->user->leaf;
  const QueueLane* of_b = b->lane->user->leaf;
  if (of_a == of_b) return std::pair(a->app->rank(), a->rank()) < std::pair(b->app->rank(), b->rank());
  while (of_a->parent != of_b->parent) {
    const QueueLane*& deeper = of_a->parent->queue->id > of_b->parent->queue->id ? of_a : of_b;
    deeper = deeper->parent;
  }
  return of_a->rank < of_b->rank;
}

Turn turn_of(const Books& books, Ask& ask, const NodeOffer* offer) {
  const bool refused = !within_queues(ask) || (!books.holds.empty() && kept_refusal(ask, 1));
  if (refused) return {};
  Node* node = offer == nullptr ? choose_node(books, ask) : offer->node_for(ask);
  return node == nullptr ? Turn{} : Turn{&ask, node};
}

Turn turn_on_label(const Books& books, const Partition& partition, const NodeOffer* offer) {
  if (fitting_and_wanted(partition) == 0) return {};
  if (may_be_obstructed(partition)) return turn_past_obstacles(books, partition, offer);
  const QueueLane& root = *partition.root();
  const SizeMask wanted = sought(partition, offer) & root.seat.mask;
  if (wanted == 0) return {};
  return offer == nullptr ? turn_from_root(books, root, wanted) : turn_in_queue(books, root, wanted, offer);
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
