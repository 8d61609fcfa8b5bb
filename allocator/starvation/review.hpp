// Finds the asks that smaller containers keep overtaking.
//
// It looks once per starvation threshold (AllocatorSettings::patience) and label, and only where containers
// end: without that, a reservation is futile.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "allocator/index/search.hpp"
#include "allocator/locality/delay_scheduling.hpp"

namespace capsched::alloc {

class Overtaken {
 public:
  Overtaken(const SchedulerState& state, const DelayScheduling& delays, const Ask& winner,
            const Partition& partition)
      : state_(state),
        delays_(delays),
        partition_(partition),
        winner_(&winner.partition() == &partition ? &winner : nullptr) {}

  AskList find() && {
    if (partition_.root() != nullptr) visit(*partition_.root());
    delays_.delayed(partition_).find(kAnySize, [&](const auto& ask) { return consider(*ask.item); });
    std::sort(found_.begin(), found_.end(), comes_before);
    return std::move(found_);
  }

 private:
  bool on_path(const PartitionQueue& queue) const {
    return winner_ == nullptr ? queue.parent == nullptr : winner_->leaf().lies_in(queue);
  }

  void visit(const PartitionQueue& queue) {
    queue.index->children.find(kAnySize, [&](const auto& child) {
      visit(*child.item);
      return on_path(*child.item);
    });
    const bool own_leaf = winner_ != nullptr && &winner_->leaf() == &queue;
    const auto is_behind = [&](const Rank& rank) {
      return own_leaf && winner_->home->index->entry.rank < rank;
    };
    queue.index->fronts.find(kAnySize, [&](const auto& front) {
      if (is_behind(front.rank)) return true;
      const UserEntries& user = *front.item->user->index;
      if (user.fronts.front() != front.item) return false;
      user.apps.find(kAnySize, [&](const auto& app) {
        return is_behind(app.rank) ||
               app.item->index->asks.find(kAnySize, [&](const auto& ask) { return consider(*ask.item); });
      });
      return false;
    });
  }

  // Returns false, so that the search goes on.
  bool consider(const Ask& ask) {
    if (ask.gang || !ask.app->runnable() || (winner_ != nullptr && !comes_before(&ask, winner_)))
      return false;
    if (queues_could_allow(ask) && lacks_room(ask) && !over_user_limit(state_, ask.user()))
      found_.push_back(&ask);
    return false;
  }

  // A queue that the winner does not share must have room now, and one that it shares when empty.
  bool queues_could_allow(const Ask& ask) const {
    for (const PartitionQueue* queue = &ask.leaf(); queue != nullptr; queue = queue->parent) {
      if (!queue->accessible) return false;
      for (std::size_t type = 0; type < ask.size.size(); ++type) {
        if (ask.size[type] > queue->limit(type)) return false;
      }
    }
    const std::optional<QueueRefusal> refusal = queue_refusal(ask, 1);
    return !refusal || on_path(*refusal->queue);
  }

  bool lacks_room(const Ask& ask) const {
    if (queue_refusal(ask, 1) || choose_node(state_, ask) == nullptr) return true;
    return ask.preferences() != nullptr && delays_.racks().best_match(ask, partition_) == nullptr;
  }

  const SchedulerState& state_;
  const DelayScheduling& delays_;
  const Partition& partition_;
  const Ask* winner_;
  AskList found_;
};

class StarvationReview {
 public:
  StarvationReview(const SchedulerState& state, const DelayScheduling& delays)
      : state_(state), delays_(delays) {}

  /// A container has ended on the label.
  void follow_end(const Partition& partition) { labels_[partition].churned = true; }

  /// Counts a winner on the label, and returns whether to look behind it. The first winners after a release
  /// may overtake nobody, so the search goes on, ever more sparsely, until it finds somebody.
  bool is_due(const Partition& partition) {
    constexpr std::uint64_t kWinnersInARow = 16;
    Label& label = labels_[partition];
    if (label.next_review <= state_.now() && label.churned && state_.settings().patience > 0)
      label = {false, after(state_.now(), state_.settings().patience), 1};
    if (label.next_winner == 0) return false;
    const std::uint64_t winner = label.next_winner++;
    return winner <= kWinnersInARow || std::has_single_bit(winner);
  }

  /// The label's asks, in order, that come before `winner` and lack only room that it competes for. Call it
  /// before the winner's container is booked. One that borrows comes after all of them.
  AskList overtaken_by(const Ask& winner, const Partition& partition) {
    AskList found = Overtaken(state_, delays_, winner, partition).find();
    if (!found.empty()) labels_[partition].next_winner = 0;
    return found;
  }

 private:
  struct Label {
    bool churned = false;  // a container has ended since the last review
    Millis next_review = std::numeric_limits<Millis>::min();
    std::uint64_t next_winner = 0;  // its number in a review that has found nobody yet; else 0
  };

  const SchedulerState& state_;
  const DelayScheduling& delays_;
  SideTable<Partition, Label> labels_;
};

}  // namespace capsched::alloc
