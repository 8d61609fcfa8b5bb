// Head-of-line blocking: what an ask that cannot start does to those behind it in stock Hadoop.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>

#include "allocator/index/search.hpp"
#include "allocator/locality/delay_scheduling.hpp"
#include "allocator/stock/blocking_index.hpp"
#include "allocator/stock/stock_reservations.hpp"

namespace capsched::alloc {

/// Takes the place of choose_node() in a search.
struct NodeOffer {
  SizeMask also = 0;  ///< classes to look at though they may fit on no node
  std::function<const Node*(const Ask&)> node_for;
};

class HeadOfLine {
 public:
  HeadOfLine(const SchedulerState& state, const BlockingIndex& index, const DelayScheduling& delays,
             const StockReservations& reservations)
      : state_(state), index_(index), delays_(delays), reservations_(reservations) {}

  /// Call it when a node comes, goes or changes its size.
  void forget_node_sizes() { largest_node_ = {}; }

  /// The first turn on the label that nobody blocks.
  [[nodiscard]] Turn turn_on(const Partition& partition, const NodeOffer* offer = nullptr) const {
    if (partition.fitting_and_wanted() == 0) return {};
    if (index_.may_block(partition)) {
      const std::optional<Turn> turn = first_in_line(partition, offer);
      return turn ? *turn : Walk(*this, partition, offer, nullptr).run().turn;
    }
    if (offer == nullptr) return turn_on_label(state_, partition);
    const PartitionQueue& root = *partition.root();
    return turn_in_queue(state_, root, sought(partition, offer) & root.index->entry.mask,
                         [&](const Ask& ask) { return test(ask, offer); });
  }

  /// kRoomKept or kStalled if an ask blocks all others; else an empty Wait. One in `own_leaf` is the one to
  /// name.
  [[nodiscard]] Wait explain(const Partition& partition, const PartitionQueue* own_leaf = nullptr) const {
    if (!index_.may_block(partition)) return {};
    const auto [turn, obstacle, cause] = Walk(*this, partition, nullptr, own_leaf).run();
    if (turn.ask != nullptr || obstacle == nullptr) return {};
    // If no max refuses it, the nodes do, or the rounding of what its parent has left.
    Wait wait =
        stopped_by_queue(*obstacle, binding_refusal(*obstacle).value_or(QueueRefusal{&obstacle->leaf()}));
    wait.cause = cause;
    wait.ahead = obstacle->leaf().id();
    return wait;
  }

 private:
  Turn test(const Ask& ask, const NodeOffer* offer) const {
    if (offer == nullptr) return turn_of(state_, ask);
    const Node* node = queues_allow(ask) ? offer->node_for(ask) : nullptr;
    return node == nullptr ? Turn{} : Turn{&ask, node};
  }

  // Hadoop knows no gangs, and refuses a request that is larger than all its nodes before it can wait. One
  // with reserved nodes could give them up, so it never lacks room under a limit.
  bool can_block(const Ask& ask) const {
    if (largest_node_.size() == 0) largest_node_ = measure_nodes();
    return fits_within(state_, ask.size, largest_node_) && !ask.gang && reservations_.count_of(ask) == 0 &&
           !delays_.is_waiting(ask) && gets_past_user_limit(ask.user());
  }

  // For the first ask of all. Whether the label's room is too small for it, and no queue above it has less.
  bool keeps_all_room(const Ask& ask) const {
    const PartitionQueue& root = *ask.partition().root();
    bool keeps = (ask.size_class() & root.index->within_limit) == 0;
    for (const PartitionQueue* queue = &ask.leaf(); keeps && queue != nullptr; queue = queue->parent) {
      keeps = queue->accessible && (ask.size_class() & queue->index->within_capability) != 0;
      for_types(state_.counted(), [&](std::size_t type) {
        keeps &= root.max[type] - root.used()[type] <= queue->max[type] - queue->used()[type];
      });
    }
    return keeps && can_block(ask);
  }

  // The search's answer, if the first ask in line settles it. Most do.
  std::optional<Turn> first_in_line(const Partition& partition, const NodeOffer* offer) const {
    const SizeMask blocking = index_.classes(partition);
    SizeMask refused = 0;
    SizeMask wanted = sought(partition, offer);
    const PartitionQueue* queue = partition.root();
    for (;;) {
      refused |= blocking & ~queue->index->within_limit;
      wanted |= refused;
      const BlockingIndex::QueuePart& part = index_.of(*queue);
      if ((part.limited() & refused) != 0) return std::nullopt;
      const auto& children = queue->index->children;
      if (children.empty()) break;
      if ((children.mask() & wanted) == 0) return std::nullopt;
      queue = children.first(wanted).item;
      if (!part.capped.empty() && part.capped.front().rank < queue->rank()) return std::nullopt;
    }
    const Turn turn = first_in_leaf(queue->index->users, wanted, [&](const Ask& ask) {
      return (ask.size_class() & refused) != 0 ? Turn{&ask} : test(ask, offer);
    });
    if (turn.node != nullptr) return turn;
    return turn.ask != nullptr && keeps_all_room(*turn.ask) ? std::optional(Turn{}) : std::nullopt;
  }

  // The classes that a search looks at.
  static SizeMask sought(const Partition& partition, const NodeOffer* offer) {
    return CommonBlacklist::open_classes(partition) | (offer == nullptr ? 0 : offer->also);
  }

  // Before it turns to the queue's room, Hadoop gives a user who is over its limit a second chance. That
  // test takes the user's usage without a label, whichever label the ask is for.
  bool gets_past_user_limit(const PartitionUser& user) const {
    if (!over_user_limit(state_, user)) return true;
    const auto unlabelled = [](const auto& part) { return part->leaf->partition->label == kNoLabel; };
    const auto home = std::ranges::find_if(user.user->partitions, unlabelled);
    return home == user.user->partitions.end() || !state_.less(user_limit(state_, user), (*home)->used());
  }

  Amounts measure_nodes() const {
    Amounts largest(state_.types());
    for (const auto& node : state_.nodes()) {
      for (std::size_t type = 0; node && type < largest.size(); ++type)
        largest[type] = std::max(largest[type], node->capacity[type]);
    }
    return largest;
  }

  // Hadoop hands a limit down the tree: at each queue, its max or what the parent has left for it. It takes
  // the one with the lower dominant share whole, even where the other is lower in some resource.
  class Walk {
   public:
    struct Outcome {
      Turn turn;
      const Ask* obstacle = nullptr;  // the first ask that has kept room, or the one that stalls the label
      WaitCause cause = WaitCause::kNextDecision;  // what that does to the others
    };

    Walk(const HeadOfLine& rules, const Partition& partition, const NodeOffer* offer,
         const PartitionQueue* own_leaf)
        : rules_(rules), partition_(partition), offer_(offer), own_leaf_(own_leaf) {}

    Outcome run() {
      visit(*partition_.root(), partition_.root()->max, kAnySize);
      return result_;
    }

   private:
    bool done() const { return result_.turn.ask != nullptr || result_.cause == WaitCause::kStalled; }
    bool has_any(const Amounts& limit, const Amounts& used) const {
      return state_.any_counted([&](std::size_t type) { return limit[type] > used[type]; });
    }
    bool fits(const Ask& ask, const Amounts& limit, const Amounts& used) const {
      return state_.all_counted([&](std::size_t type) { return ask.size[type] <= limit[type] - used[type]; });
    }
    SizeMask refused_by(const Amounts& limit, const PartitionQueue& queue) const {
      return rules_.index_.classes(partition_) & ~partition_.sizes().fitting(limit, queue.used());
    }

    // Returns the room that the subtree keeps from later queues. What a capability refuses is in nobody's
    // way.
    Amounts visit(const PartitionQueue& queue, const Amounts& inherited, SizeMask allowed) {
      const Amounts& limit = state_.less(inherited, queue.max) ? inherited : queue.max;
      if (!queue.accessible || !state_.less(queue.used(), limit)) return Amounts(limit.size());
      allowed &= queue.index->within_capability;
      return queue.queue->leaf ? visit_leaf(queue, limit, allowed) : visit_children(queue, limit, allowed);
    }

    Amounts visit_children(const PartitionQueue& queue, const Amounts& limit, SizeMask allowed) {
      Amounts kept(limit.size());
      Amounts unkept = limit;
      SizeMask too_large = allowed & refused_by(unkept, queue);
      for (Rank from; !done() && has_any(unkept, queue.used());) {
        const PartitionQueue* child = next_child(queue, from, too_large);
        if (child == nullptr) break;
        from = {child->rank().value, child->rank().tie + 1};
        Amounts left = unkept;
        left.add(queue.used(), -1);
        left.add(child->used());
        const Amounts room = visit(*child, state_.calculator().round_down(left), allowed);
        if (!has_any(room, Amounts(limit.size()))) continue;
        kept.add(room);
        kept.cap(kMaxAmount);
        unkept = limit;
        unkept.add(kept, -1);
        if (has_any(unkept, queue.used())) too_large = allowed & refused_by(unkept, queue);
      }
      return kept;
    }

    // The first child from that rank on that has something to start, or something that may be in the way.
    const PartitionQueue* next_child(const PartitionQueue& queue, Rank from, SizeMask too_large) const {
      const BlockingIndex::QueuePart& part = rules_.index_.of(queue);
      const PartitionQueue* next = nullptr;
      for (const auto* child :
           {queue.index->children.first_from(from, wanted_ | too_large),
            part.capped.first_from(from, kAnySize), part.limited_children.first_from(from, too_large)}) {
        if (child != nullptr && (next == nullptr || child->rank < next->rank())) next = child->item;
      }
      return next;
    }

    // The leaf stops at its first ask that the limit has no room for, and keeps what room it has. One that
    // the limit allows and a max refuses is proposed again at every heartbeat.
    Amounts visit_leaf(const PartitionQueue& leaf, const Amounts& limit, SizeMask allowed) {
      const SizeMask too_large = allowed & refused_by(limit, leaf);
      const auto stalls = [&](const Ask& ask) {
        const std::optional<QueueRefusal> refusal = queue_refusal(ask, 1);
        return !ask.gang && !rules_.delays_.is_waiting(ask) && refusal && !refusal->by_capability &&
               choose_node(state_, ask) != nullptr && !over_user_limit(state_, ask.user());
      };
      Turn turn = first_in_leaf(leaf.index->users, (wanted_ & allowed) | too_large, [&](const Ask& ask) {
        if (!fits(ask, limit, leaf.used())) return rules_.can_block(ask) ? Turn{&ask} : Turn{};
        const Turn own = rules_.test(ask, offer_);
        return own.ask == nullptr && stalls(ask) ? Turn{&ask} : own;
      });
      const Turn limited =
          first_in_leaf(rules_.index_.of(leaf).limited_users, too_large, [&](const Ask& ask) {
            return !fits(ask, limit, leaf.used()) && rules_.can_block(ask) ? Turn{&ask} : Turn{};
          });
      if (limited.ask != nullptr &&
          (turn.ask == nullptr || limited.ask->home->index->entry.rank < turn.ask->home->index->entry.rank))
        turn = limited;

      Amounts room(limit.size());
      if (turn.node != nullptr) result_.turn = turn;
      if (turn.ask == nullptr || turn.node != nullptr) return room;
      note_obstacle(*turn.ask, fits(*turn.ask, limit, leaf.used()));
      for (std::size_t type = 0; type < state_.counted(); ++type)
        room[type] = std::max<Amount>(0, limit[type] - leaf.used()[type]);
      return room;
    }

    void note_obstacle(const Ask& ask, bool within_limit) {
      const WaitCause cause = within_limit ? WaitCause::kStalled : WaitCause::kRoomKept;
      const bool is_own = &ask.leaf() == own_leaf_ && (within_limit || queue_refusal(ask, 1));
      if (result_.obstacle == nullptr || cause == WaitCause::kStalled || is_own) result_ = {{}, &ask, cause};
    }

    const HeadOfLine& rules_;
    const SchedulerState& state_ = rules_.state_;
    const Partition& partition_;
    const NodeOffer* offer_;
    const PartitionQueue* own_leaf_;
    SizeMask wanted_ = sought(partition_, offer_);
    Outcome result_;
  };

  const SchedulerState& state_;
  const BlockingIndex& index_;
  const DelayScheduling& delays_;
  const StockReservations& reservations_;
  mutable Amounts largest_node_;  // the most of each resource on one node; of size 0 until needed
};

}  // namespace capsched::alloc
