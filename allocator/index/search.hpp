// Finds the ask whose turn it is. The search only reads.
//
// A `test` takes an ask, and returns its Turn, or an empty one to pass it over.
#pragma once

#include <utility>

#include "allocator/index/common_blacklist.hpp"
#include "allocator/index/node_index.hpp"
#include "allocator/state/limits.hpp"
#include "core/prefetch.hpp"

namespace capsched::alloc {

struct Turn {
  const Ask* ask = nullptr;  ///< null if nothing fits
  /// On the ask's own label it is the best that fits, whatever the ask prefers. On a lender's, the
  /// preferences have had their say.
  const Node* node = nullptr;
};

/// The order of two asks on one label.
inline bool comes_before(const Ask* a, const Ask* b) {
  const PartitionQueue* of_a = &a->leaf();
  const PartitionQueue* of_b = &b->leaf();
  if (of_a == of_b) return std::pair(a->app->rank(), a->rank()) < std::pair(b->app->rank(), b->rank());
  while (of_a->parent != of_b->parent) {
    const PartitionQueue*& deeper = of_a->parent->id() > of_b->parent->id() ? of_a : of_b;
    deeper = deeper->parent;
  }
  return of_a->rank() < of_b->rank();
}

/// Whether one container of the ask fits its queues' limits, and leaves what is reserved or held under them
/// and under its user's.
inline bool queues_allow(const SchedulerState& state, const Ask& ask) {
  // Where its size has a class to itself, the masks that rank its queues have the answer.
  SizeMask allowed = ask.size_class() & ask.partition().sizes().exact(ask.size.size());
  bool keeps_headroom = false;
  for (const PartitionQueue* queue = &ask.leaf(); queue != nullptr; queue = queue->parent) {
    allowed &= queue->index->within_limit;
    keeps_headroom |= queue->index->keeps_headroom;
  }
  const bool is_known = allowed != 0 && !ask.partition().keeps_room();
  return (is_known || !queue_refusal(ask, 1)) &&
         ((is_known && !keeps_headroom) || !headroom_refusal(ask, 1)) && !takes_user_hold(state, ask, 1);
}

/// The usual test: that, and a node. The user limit is left to the caller.
inline Turn turn_of(const SchedulerState& state, const Ask& ask) {
  const Node* node = queues_allow(state, ask) ? choose_node(state, ask) : nullptr;
  return node == nullptr ? Turn{} : Turn{&ask, node};
}

[[gnu::always_inline]] inline void prefetch_records_of(const PartitionApp& app) {
  prefetch(app);
  prefetch_until(app.user, &app.user->index);
  prefetch_until(app.app, &app.app->blacklist + 1);
  __builtin_prefetch(app.user->user);
}

/// Tests the leaf's asks that have a class in `wanted`, and returns the first turn in the leaf's order. The
/// first front mostly has it. If not, its user's later applications are tried, and then further fronts until
/// one stands behind the best application found.
Turn first_in_leaf(const PartitionQueue& leaf, SizeMask wanted, const auto& test, const auto& skips) {
  Turn best;
  const auto too_late = [&](const Rank& rank) {
    return best.ask != nullptr && !(rank < best.ask->home->index->entry.rank);
  };
  const auto passes = [&](const auto& ask) {
    prefetch_until(ask.item, &ask.item->index->parking);
    const Turn turn = test(*ask.item);
    if (turn.ask != nullptr) best = turn;
    return turn.ask != nullptr;
  };
  leaf.index->fronts.find(wanted, [&](const auto& front) {
    if (too_late(front.rank)) return true;
    const PartitionApp& first = *front.item;
    prefetch_records_of(first);
    if (skips(*first.user)) return false;
    if (first.index->asks.find(wanted, passes)) return true;
    first.user->index->apps.find(wanted & front.mask, [&](const auto& app) {
      return too_late(app.rank) || (app.item != &first && app.item->index->asks.find(wanted, passes));
    });
    return false;
  });
  return best;
}

/// Users at their limit cross it back and forth with most containers of their leaf, and passing over a few
/// costs less than taking them out of the index each time. They get the turn, and so are taken out, if there
/// are more of them or the leaf has nobody else.
[[gnu::noinline]] Turn turn_in_leaf(const SchedulerState& state, const PartitionQueue& leaf, SizeMask wanted,
                                    const auto& test) {
  constexpr int kMostPassedOver = 4;
  int passed_over = 0;
  const auto passes_over = [&](const PartitionUser& user) {
    const bool passed = leaf.blocked->ever && passed_over < kMostPassedOver && over_user_limit(state, user);
    passed_over += passed ? 1 : 0;
    return passed;
  };
  const Turn turn = first_in_leaf(leaf, wanted, test, passes_over);
  if (turn.ask != nullptr || passed_over == 0) return turn;
  return first_in_leaf(leaf, wanted, test, [](const PartitionUser&) { return false; });
}

/// The first turn in the queue's subtree.
[[gnu::noinline]] Turn turn_in_queue(const SchedulerState& state, const PartitionQueue& queue,
                                     SizeMask wanted, const auto& test) {
  if (queue.index->children.empty()) {
    prefetch_until(&queue, &queue.users);
    return turn_in_leaf(state, queue, wanted, test);
  }
  Turn turn;
  queue.index->children.find(wanted, [&](const auto& child) {
    turn = turn_in_queue(state, *child.item, wanted & child.mask, test);
    return turn.ask != nullptr;
  });
  return turn;
}

/// The same under lending limits, passing over the queues that they leave no room. `room` is as of its
/// parent.
[[gnu::noinline]] Turn turn_in_lent_room(const SchedulerState& state, const PartitionQueue& queue,
                                         LentRoom room, SizeMask wanted, const auto& test) {
  room.enter(queue, state.counted());
  const SizeMask without_own =
      wanted & queue.partition->sizes().fitting(room.without_own(queue), Amounts(state.types()));
  if (!*queue.kept || queue.queue->leaf)
    return without_own == 0 ? Turn{} : turn_in_queue(state, queue, without_own, test);
  Turn turn;
  queue.index->children.find(wanted, [&](const auto& child) {
    if ((without_own & child.mask) != 0 || *child.item->kept)
      turn = turn_in_lent_room(state, *child.item, room, wanted & child.mask, test);
    return turn.ask != nullptr;
  });
  return turn;
}

/// The classes to search for, on a label where something is fitting_and_wanted().
inline SizeMask sought_on(const Partition& partition) {
  return partition.root()->index->entry.mask & CommonBlacklist::open_classes(partition);
}

/// The first turn there.
Turn turn_on_label(const SchedulerState& state, const Partition& partition, SizeMask wanted,
                   const auto& test) {
  if (wanted == 0) return {};
  if (partition.keeps_room())
    return turn_in_lent_room(state, *partition.root(), LentRoom(state.all_capacity()), wanted, test);
  // The first ask that wants a fitting class nearly always has the turn, so that one is found without a
  // search.
  const PartitionQueue* queue = partition.root();
  SizeMask allowed = wanted;
  while ((queue->index->children.mask() & allowed) != 0) {
    const auto& child = queue->index->children.first(allowed);
    queue = child.item;
    allowed &= child.mask;
  }
  prefetch_figures_of(*queue);
  prefetch_until(&queue->index->fronts, &queue->index->fronts + 1);
  Turn turn;
  if (!queue->blocked->ever && (queue->index->fronts.mask() & allowed) != 0) {
    const PartitionApp& app = *queue->index->fronts.first(allowed).item;
    prefetch_records_of(app);
    if ((app.index->asks.mask() & allowed) != 0) {
      const Ask& ask = *app.index->asks.first(allowed).item;
      prefetch_until(&ask, &ask.index->parking);
      turn = test(ask);
    }
  }
  if (turn.ask == nullptr) turn = turn_in_leaf(state, *queue, allowed, test);
  return turn.ask != nullptr ? turn : turn_in_queue(state, *partition.root(), wanted, test);
}

/// The first turn that `search` finds on a label. Labels fill evenly, as under Hadoop's heartbeats: the least
/// used goes first.
Turn next_turn(const SchedulerState& state, const auto& search) {
  const auto rank_of = [](const Partition& partition) {
    return Rank{ordinal(partition.root()->index->used_share), index_of(partition.label)};
  };
  // A label rarely fails here: when sizes share a class, for one.
  for (const Partition* failed = nullptr;;) {
    const Partition* next = nullptr;
    for (const auto& partition : state.partitions()) {
      if (partition->fitting_and_wanted() == 0) continue;
      if (failed != nullptr && !(rank_of(*failed) < rank_of(*partition))) continue;
      if (next == nullptr || rank_of(*partition) < rank_of(*next)) next = partition.get();
    }
    if (next == nullptr) return {};
    if (const Turn turn = search(*next); turn.ask != nullptr) return turn;
    failed = next;
  }
}

}  // namespace capsched::alloc
