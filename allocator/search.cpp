#include "allocator/search.hpp"

#include "allocator/capped_queues.hpp"
#include "allocator/node_index.hpp"
#include "allocator/rules.hpp"
#include "core/prefetch.hpp"

namespace capsched::alloc {
namespace {

Turn turn_in_app(const Books& books, const AppLane& app, SizeMask fitting) {
  Turn turn;
  prefetch_until(&app, &app.borrowing);
  prefetch_until(app.app, &app.app->lanes);
  app.asks.find(fitting, [&](const auto& entry) {
    prefetch_until(entry.item, &entry.item->parking);
    const bool refused =
        queue_refusal(*entry.item, 1) || (!books.holds.empty() && kept_refusal(*entry.item, 1));
    Node* node = refused ? nullptr : choose_node(books, *entry.item);
    if (node != nullptr) turn = {entry.item, node};
    return node != nullptr;
  });
  return turn;
}

// A user stands at the rank of its first application, which may not be the one that fits. So later users
// are tried until one stands behind the best application found.
Turn turn_in_leaf(const Books& books, const QueueLane& leaf, SizeMask fitting) {
  prefetch_until(&leaf, &leaf.members);
  Turn best;
  const auto too_late = [&](const Rank& rank) {
    return best.ask != nullptr && best.ask->lane->seat.rank < rank;
  };
  leaf.users.find(fitting, [&](const auto& user) {
    if (too_late(user.rank)) return true;
    prefetch(*user.item);
    user.item->apps.find(fitting, [&](const auto& app) {
      if (too_late(app.rank)) return true;
      const Turn turn = turn_in_app(books, *app.item, fitting);
      if (turn.ask != nullptr) best = turn;
      return turn.ask != nullptr;
    });
    return false;
  });
  return best;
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

Turn turn_in_queue(const Books& books, const QueueLane& lane, SizeMask fitting) {
  if (lane.children.empty()) return turn_in_leaf(books, lane, fitting);
  Turn turn;
  lane.children.find(fitting, [&](const auto& child) {
    turn = turn_in_queue(books, *child.item, fitting & child.mask);
    return turn.ask != nullptr;
  });
  return turn;
}

Turn next_turn(const Books& books) {
  // A label fails here only if sizes share a class, or a capped queue is in the way.
  for (const Partition* failed = nullptr;;) {
    const Partition* next = nullptr;
    for (const auto& partition : books.partitions) {
      if (fitting_and_wanted(*partition) == 0) continue;
      if (failed != nullptr && !(rank_of(*failed) < rank_of(*partition))) continue;
      if (next == nullptr || rank_of(*partition) < rank_of(*next)) next = partition.get();
    }
    if (next == nullptr) return {};
    const QueueLane& root = *next->root();
    const Turn turn = root.capped.empty() ? turn_in_queue(books, root, fitting_and_wanted(*next))
                                          : search_past_capped(books, *next).turn;
    if (turn.ask != nullptr) return turn;
    failed = next;
  }
}

}  // namespace capsched::alloc
