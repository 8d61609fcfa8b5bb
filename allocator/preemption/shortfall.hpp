// How much a round may take between queues: what the entitled asks lack, less what is about to come free
// anyway.
//
// What comes free goes to the first in line, like what is killed for. So the kills are for the first too, and
// it is the last who are left to wait.
#pragma once

#include <algorithm>
#include <map>
#include <unordered_map>

#include "allocator/preemption/between_queues.hpp"
#include "allocator/preemption/turnover.hpp"

namespace capsched::alloc {

/// One serves a whole round. Its amounts are shares of a label.
class Shortfall {
 public:
  Shortfall(const SchedulerState& state, Turnover& turnover) : state_(state), turnover_(turnover) {}

  /// What a leaf frees goes to others only while it is over its guarantee, so only such leaves count.
  void add_donor(const PartitionQueue& leaf) {
    labels_[leaf.partition].expected += turnover_.expected_of(leaf);
  }

  /// The asks of one leaf that lack containers within its guarantee, the last in its order first.
  void add_claimants(const AskList& asks) {
    const PartitionQueue& leaf = asks.front()->leaf();
    Label& label = labels_[leaf.partition];
    Amounts left = leaf.min;
    left.add(leaf.used(), -1);
    std::unordered_map<const PartitionUser*, Amounts> below_ceiling;
    for (std::size_t at = asks.size(); at-- > 0;) {
      const Ask* ask = asks[at];
      if (ask->gang || over_user_limit(state_, ask->user())) continue;
      const auto [entry, added] = below_ceiling.try_emplace(&ask->user());
      if (added) (entry->second = user_ceiling(state_, ask->user())).add(ask->user().used(), -1);
      const std::int64_t within_guarantee = copies_in(left, *ask);
      const std::int64_t count = std::min(within_guarantee, copies_in(entry->second, *ask) + 1);
      if (count <= 0) continue;
      left.add(ask->size, -count);
      entry->second.add(ask->size, -count);
      turnover_.note_entitled(*ask);
      label.lacking += share_of(ask->size, *leaf.partition) * static_cast<double>(count);
    }
  }

  /// Whether the ask's next proposal is left to wait. A gang never is: its room has to be free all at once.
  bool defers(const Ask& ask) {
    const Label& label = labels_[&ask.partition()];
    if (ask.gang || label.expected == 0) return false;
    if (label.lacking - label.expected >= share_of(ask.size, ask.partition()) / 2) return false;
    if (turnover_.note_entitled(ask)) return false;
    turnover_.defer(ask);
    return any_deferred_ = true;
  }

  /// It has got a claim.
  void serve(const Ask& ask) {
    if (!ask.gang) labels_[&ask.partition()].lacking -= share_of(ask.size, ask.partition());
  }

  [[nodiscard]] bool any_deferred() const { return any_deferred_; }

 private:
  struct Label {
    double lacking = 0;
    double expected = 0;
  };

  double share_of(const Amounts& amounts, const Partition& partition) const {
    return state_.calculator().dominant_share(amounts, partition.total());
  }

  // At most what is pending; -1 if the room is overdrawn.
  std::int64_t copies_in(const Amounts& room, const Ask& ask) const {
    std::int64_t count = std::min<std::int64_t>(ask.pending(), AllocatorSettings::kMaxContainers);
    for (std::size_t type = 0; type < state_.counted(); ++type) {
      if (ask.size[type] > 0) count = std::min(count, room[type] < 0 ? -1 : room[type] / ask.size[type]);
    }
    return count;
  }

  const SchedulerState& state_;
  Turnover& turnover_;
  std::map<const Partition*, Label> labels_;
  bool any_deferred_ = false;
};

}  // namespace capsched::alloc
