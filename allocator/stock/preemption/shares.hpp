// A round's picture of the queues on each label, and what it is to take from each leaf.
#pragma once

#include <vector>

#include "allocator/stock/preemption/ideal_assignment.hpp"
#include "allocator/stock/state/state.hpp"
#include "capsched/preemption.hpp"

namespace capsched::stock::preemption {

[[nodiscard]] Amounts guarantee_of(const State& state, const PartitionQueue& queue);

class Shares {
 public:
  /// Takes the picture, in the storage of the last one.
  void start_round(State& state, const PreemptionSettings& settings);

  /// Works out the ideals anew, and each leaf's `due`: the natural termination factor of its excess, or all
  /// of it where reserved containers count twice.
  void find_dues(const State& state, SharingRules rules, const Amounts& allowance);

  /// By the partitions' positions.
  [[nodiscard]] std::vector<LabelShares>& labels() { return labels_; }
  /// Null if the round can do nothing on that label.
  [[nodiscard]] QueueShare* find(const Partition& partition, const Queue& queue) {
    LabelShares& label = labels_[partition.position];
    return label.queues.empty() ? nullptr : &label[queue.id];
  }

 private:
  void describe(State& state, LabelShares& label);
  void add_pending(State& state, PartitionQueue& leaf, QueueShare& share);

  std::vector<LabelShares> labels_;
  std::vector<bool> is_protected_;  ///< by QueueId
  double dead_zone_ = 0;
  double natural_termination_ = 0;
};

}  // namespace capsched::stock::preemption
