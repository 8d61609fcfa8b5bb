#include "allocator/obstruction.hpp"

#include <algorithm>
#include <optional>

#include "allocator/node_index.hpp"
#include "allocator/preferences.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

// Before it turns to the queue's room, Hadoop gives a user who is over its limit a second chance. That
// test takes the user's usage without a label, whichever label the ask is for.
bool gets_past_user_limit(const Books& books, const UserLane& user) {
  if (!over_user_limit(books, user)) return true;
  const auto unlabelled = [](const auto& lane) { return lane->leaf->partition->label == kNoLabel; };
  const auto home = std::ranges::find_if(user.user->lanes, unlabelled);
  return home == user.user->lanes.end() ||
         !books.shares.less(limit_of(books, user), (*home)->used, books.cluster_total);
}

// Hadoop knows no gangs, and refuses a request that is larger than all its nodes before it can wait. One with
// reserved nodes could give them up, so it never lacks room under a limit.
bool waits_in_hadoop(const Books& books, const Ask& ask) {
  for (std::size_t type = 0; type < books.shares.counted(); ++type) {
    if (ask.size[type] > books.largest_node[type]) return false;
  }
  return !ask.gang && ask.reserved == 0 && !is_delayed(ask);
}

// For the first ask of all. Whether the label's room is too small for it, and no queue above it has less.
bool keeps_all_room(const Books& books, const Ask& ask) {
  const QueueLane& root = *ask.lane->partition->root();
  bool keeps = (ask.size_class & root.within_max) == 0;
  for (const QueueLane* lane = ask.lane->user->leaf; keeps && lane != nullptr; lane = lane->parent) {
    keeps = lane->accessible && (ask.size_class & lane->within_capability) != 0;
    for_types(books.shares.counted(), [&](std::size_t type) {
      keeps &= root.max[type] - root.used[type] <= lane->max[type] - lane->used[type];
    });
  }
  return keeps && waits_in_hadoop(books, ask) && gets_past_user_limit(books, *ask.lane->user);
}

// The search's answer, if the first ask in line settles it. Most do.
std::optional<Turn> first_in_line(const Books& books, const Partition& partition, const NodeOffer* offer) {
  const QueueLane* lane = partition.root();
  SizeMask refused = partition.obstructing & ~lane->within_max;
  SizeMask wanted = sought(partition, offer) | refused;
  while (!lane->children.empty()) {
    const QueueLane* first = nullptr;
    lane->children.find(wanted, [&](const auto& child) { return (first = child.item) != nullptr; });
    if (first == nullptr || (lane->limited() & refused) != 0) return std::nullopt;
    if (!lane->capped.empty() && lane->capped.front().rank < first->rank) return std::nullopt;
    lane = first;
    refused |= partition.obstructing & ~lane->within_max;
    wanted |= refused;
  }
  if ((lane->limited() & refused) != 0) return std::nullopt;
  const Turn turn = first_in_leaf(lane->users, wanted, [&](Ask& ask) {
    return (ask.size_class & refused) != 0 ? Turn{&ask} : turn_of(books, ask, offer);
  });
  if (turn.node != nullptr) return turn;
  return turn.ask != nullptr && keeps_all_room(books, *turn.ask) ? std::optional(Turn{}) : std::nullopt;
}

// Hadoop hands a limit down the tree: at each queue, its max or what the parent has left for it. It takes
// the one with the lower dominant share whole, even where the other is lower in some resource.
class Walk {
 public:
  Walk(const Books& books, const Partition& partition, const NodeOffer* offer, const QueueLane* own_leaf)
      : books_(books),
        partition_(partition),
        offer_(offer),
        own_leaf_(own_leaf),
        wanted_(sought(partition, offer)) {}

  ObstructedSearch run() {
    visit(*partition_.root(), partition_.root()->max, kAnySize);
    return result_;
  }

 private:
  [[nodiscard]] bool done() const {
    return result_.turn.ask != nullptr || result_.cause == WaitCause::kStalled;
  }
  [[nodiscard]] bool less(const Amounts& a, const Amounts& b) const {
    return books_.shares.less(a, b, books_.cluster_total);
  }
  [[nodiscard]] bool has_any(const Amounts& limit, const Amounts& used) const {
    bool any = false;
    for_types(books_.shares.counted(), [&](std::size_t type) { any |= limit[type] > used[type]; });
    return any;
  }
  [[nodiscard]] bool fits(const Ask& ask, const Amounts& limit, const Amounts& used) const {
    bool all = true;
    for_types(books_.shares.counted(),
              [&](std::size_t type) { all &= ask.size[type] <= limit[type] - used[type]; });
    return all;
  }
  [[nodiscard]] SizeMask refused_by(const Amounts& limit, const QueueLane& lane) const {
    return partition_.obstructing & ~partition_.sizes.fitting(limit, lane.used);
  }

  // Returns the room that the subtree keeps from later queues. What a capability refuses is in nobody's way.
  Amounts visit(const QueueLane& lane, const Amounts& inherited, SizeMask allowed) {
    const Amounts& limit = less(inherited, lane.max) ? inherited : lane.max;
    if (!lane.accessible || !less(lane.used, limit)) return Amounts(limit.size());
    allowed &= lane.within_capability;
    return lane.queue->leaf ? visit_leaf(lane, limit, allowed) : visit_children(lane, limit, allowed);
  }

  Amounts visit_children(const QueueLane& lane, const Amounts& limit, SizeMask allowed) {
    Amounts kept(limit.size());
    Amounts unkept = limit;
    SizeMask too_large = allowed & refused_by(unkept, lane);
    for (Rank from; !done() && has_any(unkept, lane.used);) {
      const QueueLane* child = next_child(lane, from, too_large);
      if (child == nullptr) break;
      from = {child->rank.value, child->rank.tie + 1};
      Amounts left = unkept;
      left.add(lane.used, -1);
      left.add(child->used);
      const Amounts room = visit(*child, books_.shares.round_down(left), allowed);
      if (!has_any(room, Amounts(limit.size()))) continue;
      kept.add(room);
      kept.cap(kMaxAmount);
      unkept = limit;
      unkept.add(kept, -1);
      if (has_any(unkept, lane.used)) too_large = allowed & refused_by(unkept, lane);
    }
    return kept;
  }

  // The first child from that rank on that has something to start, or something that may be in the way.
  [[nodiscard]] const QueueLane* next_child(const QueueLane& lane, Rank from, SizeMask too_large) const {
    const QueueLane* next = nullptr;
    for (const auto* child :
         {lane.children.first_from(from, wanted_ | too_large), lane.capped.first_from(from, kAnySize),
          lane.limited_children.first_from(from, too_large)}) {
      if (child != nullptr && (next == nullptr || child->rank < next->rank)) next = child->item;
    }
    return next;
  }

  // The leaf stops at its first ask that the limit has no room for, and keeps what room it has. One that the
  // limit allows and a max refuses is proposed again at every heartbeat.
  Amounts visit_leaf(const QueueLane& leaf, const Amounts& limit, SizeMask allowed) {
    const SizeMask too_large = allowed & refused_by(limit, leaf);
    const auto obstructs = [&](const Ask& ask) {
      return waits_in_hadoop(books_, ask) && gets_past_user_limit(books_, *ask.lane->user);
    };
    const auto stalls = [&](const Ask& ask) {
      const std::optional<QueueRefusal> refusal = queue_refusal(ask, 1);
      return !ask.gang && !is_delayed(ask) && refusal && !refusal->by_capability &&
             choose_node(books_, ask) != nullptr && !over_user_limit(books_, *ask.lane->user);
    };
    Turn turn = first_in_leaf(leaf.users, (wanted_ & allowed) | too_large, [&](Ask& ask) {
      if (!fits(ask, limit, leaf.used)) return obstructs(ask) ? Turn{&ask} : Turn{};
      const Turn own = turn_of(books_, ask, offer_);
      return own.ask == nullptr && stalls(ask) ? Turn{&ask} : own;
    });
    const Turn limited = first_in_leaf(leaf.limited_users, too_large, [&](Ask& ask) {
      return !fits(ask, limit, leaf.used) && obstructs(ask) ? Turn{&ask} : Turn{};
    });
    if (limited.ask != nullptr &&
        (turn.ask == nullptr || limited.ask->lane->seat.rank < turn.ask->lane->seat.rank))
      turn = limited;

    Amounts room(limit.size());
    if (turn.node != nullptr) result_.turn = turn;
    if (turn.ask == nullptr || turn.node != nullptr) return room;
    note_obstacle(*turn.ask, fits(*turn.ask, limit, leaf.used));
    for (std::size_t type = 0; type < books_.shares.counted(); ++type)
      room[type] = std::max<Amount>(0, limit[type] - leaf.used[type]);
    return room;
  }

  void note_obstacle(const Ask& ask, bool within_limit) {
    const WaitCause cause = within_limit ? WaitCause::kStalled : WaitCause::kRoomKept;
    const bool is_own = ask.lane->user->leaf == own_leaf_ && (within_limit || queue_refusal(ask, 1));
    if (result_.obstacle == nullptr || cause == WaitCause::kStalled || is_own) result_ = {{}, &ask, cause};
  }

  const Books& books_;
  const Partition& partition_;
  const NodeOffer* offer_;
  const QueueLane* own_leaf_;
  SizeMask wanted_;
  ObstructedSearch result_;
};

}  // namespace

Turn turn_past_obstacles(const Books& books, const Partition& partition, const NodeOffer* offer) {
  const std::optional<Turn> turn = first_in_line(books, partition, offer);
  return turn ? *turn : Walk(books, partition, offer, nullptr).run().turn;
}

ObstructedSearch search_with_obstacles(const Books& books, const Partition& partition,
                                       const QueueLane* own_leaf) {
  return Walk(books, partition, nullptr, own_leaf).run();
}

bool is_stalled(const Books& books, const Partition& partition) {
  return may_be_obstructed(partition) && search_with_obstacles(books, partition).cause == WaitCause::kStalled;
}

}  // namespace capsched::alloc
