// Finds the asks that smaller containers keep overtaking.
//
// It looks once per starvation threshold (AllocatorSettings::patience) and label, and only where containers
// end: without that, a reservation is futile.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <utility>

#include "allocator/index/search.hpp"
#include "allocator/locality/delay_scheduling.hpp"
#include "allocator/starvation/reservations.hpp"

namespace capsched::alloc {

/// It stops at the first kMost that the Reservations have any use for, so that its time does not grow with
/// the backlog. Only one of them gets nodes.
class Overtaken {
 public:
  static constexpr std::size_t kMost = 16;

  Overtaken(const SchedulerState& state, const DelayScheduling& delays, const Reservations& reservations,
            const Ask& winner, const Partition& partition)
      : state_(state),
        delays_(delays),
        reservations_(reservations),
        partition_(partition),
        winner_(&winner.partition() == &partition ? &winner : nullptr) {}

  /// Nothing if no ask at all is overtaken. `parked` has more asks that are out of the search, of any label.
  std::optional<AskList> find(const WaitList& parked) && {
    if (partition_.root() != nullptr) visit(*partition_.root());
    delays_.delayed(partition_).find(kAnySize, [&](const auto& ask) { return consider(*ask.item); });
    parked.find(kAnySize, [&](const auto& ask) {
      return &ask.item->partition() == &partition_ && consider(*ask.item);
    });
    return any_ ? std::optional(std::move(found_)) : std::nullopt;
  }

 private:
  bool on_path(const PartitionQueue& queue) const {
    return winner_ == nullptr ? queue.parent == nullptr : winner_->leaf().lies_in(queue);
  }

  bool is_full() const { return found_.size() == kMost; }
  // Only the asks before it matter; all if it is null.
  const Ask* bound() const { return is_full() ? found_.back() : winner_; }

  void visit(const PartitionQueue& queue) {
    queue.index->children.find(kAnySize, [&](const auto& child) {
      visit(*child.item);
      return is_full() || on_path(*child.item);
    });
    const auto is_behind = [&](const Rank& rank) {
      return bound() != nullptr && &bound()->leaf() == &queue && bound()->home->index->entry.rank < rank;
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
    if (ask.gang || !ask.app->runnable() || (bound() != nullptr && !comes_before(&ask, bound())))
      return false;
    if (over_user_limit(state_, ask.user()) || !queues_could_allow(ask) || !lacks_room(ask)) return false;
    any_ = true;
    if (!reservations_.has_use_for(ask)) return false;
    if (is_full()) found_.pop_back();
    const bool is_last = found_.empty() || comes_before(found_.back(), &ask);
    found_.insert(is_last ? found_.end() : std::ranges::upper_bound(found_, &ask, comes_before), &ask);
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
    const std::optional<LendingRefusal> kept = lending_refusal(ask.leaf(), ask.size, 1);
    return (!refusal || on_path(*refusal->queue)) && (!kept || on_path(*kept->queue)) &&
           !never_lent(ask.leaf(), ask.size);
  }

  bool lacks_room(const Ask& ask) const {
    if (queue_refusal(ask, 1) || choose_node(state_, ask) == nullptr) return true;
    return ask.preferences() != nullptr && delays_.racks().best_match(ask, partition_) == nullptr;
  }

  const SchedulerState& state_;
  const DelayScheduling& delays_;
  const Reservations& reservations_;
  const Partition& partition_;
  const Ask* winner_;
  AskList found_;  // in order
  bool any_ = false;
};

class StarvationReview {
 public:
  StarvationReview(const SchedulerState& state, const DelayScheduling& delays,
                   const Reservations& reservations, const WaitList& parked_ams)
      : state_(state), delays_(delays), reservations_(reservations), parked_ams_(parked_ams) {}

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

  /// The label's first asks, in order, that come before `winner` and lack only room that it competes for.
  /// Call it before the winner's container is booked. One that borrows comes after all of them.
  [[gnu::noinline]] AskList overtaken_by(const Ask& winner, const Partition& partition) {
    std::optional<AskList> found =
        Overtaken(state_, delays_, reservations_, winner, partition).find(parked_ams_);
    if (found) labels_[partition].next_winner = 0;
    return std::move(found).value_or(AskList{});
  }

 private:
  struct Label {
    bool churned = false;  // a container has ended since the last review
    Millis next_review = std::numeric_limits<Millis>::min();
    std::uint64_t next_winner = 0;  // its number in a review that has found nobody yet; else 0
  };

  const SchedulerState& state_;
  const DelayScheduling& delays_;
  const Reservations& reservations_;
  const WaitList& parked_ams_;
  SideTable<Partition, Label> labels_;
};

}  // namespace capsched::alloc
