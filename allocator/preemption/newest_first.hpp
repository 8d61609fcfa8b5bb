// The containers of all leaves that are over their guarantee on one label, those that have done least work
// first.
#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "allocator/preemption/between_queues.hpp"

namespace capsched::alloc {

/// One serves a whole round. An ask lists its containers by age, so it merges those lists as far as is
/// needed.
class NewestFirst {
 public:
  NewestFirst(const SchedulerState& state, const QueueDonors& donors, const Partition& partition)
      : table_(state.containers()), donors_(donors) {
    for (const PartitionQueue* leaf : donors.with_excess()) {
      if (leaf->partition != &partition) continue;
      for (const PartitionUser* user : leaf->users) {
        for (const App* app : user->user->apps) add(*app, *leaf);
      }
    }
    std::ranges::make_heap(heads_, {}, &Head::rank);
  }

  /// kNoSlot past the last. It leaves out AMs, and leaves that have no more to give.
  Slot at(std::size_t position) {
    while (position >= merged_.size() && !heads_.empty()) take_next();
    return position < merged_.size() ? merged_[position] : kNoSlot;
  }

 private:
  struct Head {
    std::pair<std::uint64_t, ContainerId> rank;  // the higher goes first
    const PartitionQueue* leaf;
  };

  void add(const App& app, const PartitionQueue& leaf) {
    if (!app.has_containers()) return;
    const std::uint64_t order = QueueDonors::order_of(app);
    for (const auto& [key, ask] : app.asks) {
      if (ask.allocated() > 0 && !ask.is_am())
        heads_.push_back({{order, table_[ask.counts->containers.last()].id}, &leaf});
    }
  }

  void take_next() {
    std::ranges::pop_heap(heads_, {}, &Head::rank);
    Head& head = heads_.back();
    if (!donors_.has_excess(*head.leaf)) return heads_.pop_back();
    const Slot previous =
        table_[merged_.emplace_back(ContainerTable::slot_of(head.rank.second))].in_ask.previous;
    if (previous == kNoSlot) return heads_.pop_back();
    head.rank.second = table_[previous].id;
    std::ranges::push_heap(heads_, {}, &Head::rank);
  }

  const ContainerTable& table_;
  const QueueDonors& donors_;
  std::vector<Head> heads_;
  std::vector<Slot> merged_;
};

}  // namespace capsched::alloc
