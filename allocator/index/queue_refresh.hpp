// Says which queues a refresh has to go over, so that it takes no time for those where nobody waits.
//
// What a queue's record derives from its limits, its label's total and the size classes may be out of date
// while no application waits below it. No search reaches such a queue.
#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "allocator/state/audit.hpp"

namespace capsched::alloc {

class QueueRefresh {
 public:
  explicit QueueRefresh(const SchedulerState& state) : state_(state) {}

  /// An application may have begun to wait in the leaf.
  [[gnu::noinline]] void follow_demand(const Queue& leaf) {
    for (const Queue* queue = &leaf; queue != nullptr && !queue->refresh->watched;
         queue = parent_of(*queue)) {
      queue->refresh.edit().watched = true;
      watched_.push_back(queue);
      make_due(*queue);
    }
  }

  /// The queue has new limits on the label.
  void outdate(const PartitionQueue& queue) {
    queue.version.edit() = 0;
    if (queue.queue->refresh->watched) make_due(*queue.queue);
  }

  /// The same for all the label's queues.
  void outdate(const Partition& partition) {
    ++partition.version.edit();
    all_due_ = true;
  }

  /// For a new record.
  static void follow_load(const PartitionQueue& queue) { queue.version.edit() = *queue.partition->version; }

  /// Has the next run() bring every queue up to date, whether or not anybody waits there.
  void include_idle() {
    for (const Queue& queue : state_.queues()) {
      if (std::ranges::any_of(queue.partitions, is_outdated)) make_due(queue);
    }
  }

  /// Call it before the queues' records go.
  void forget_queues() {
    watched_.clear();
    due_.clear();
  }

  [[nodiscard]] bool has_work() const { return all_due_ || !due_.empty(); }

  /// Shows `visit` each record of the queues that are due, and whether it is out of date. Children come
  /// before their parents.
  void run(const auto& visit) {
    if (std::exchange(all_due_, false)) keep_waiting();
    const auto parents = std::partition(due_.begin(), due_.end(), std::mem_fn(&Queue::leaf));
    std::ranges::sort(parents, due_.end(), std::greater{}, &Queue::id);
    for (const Queue* queue : due_) {
      queue->refresh.edit().due = false;
      for (const PartitionQueue* record : queue->partitions) {
        const bool outdated = is_outdated(record);
        follow_load(*record);
        visit(*record, outdated);
      }
    }
    due_.clear();
  }

  void audit(Audit& audit) const {
    audit.queues([&](const PartitionQueue& record) {
      const Queue& queue = *record.queue;
      const Queue* parent = parent_of(queue);
      const bool watched = queue.refresh->watched;
      audit.expect(watched ? record.is_current() && (parent == nullptr || parent->refresh->watched)
                           : !queue.has_waiting_apps(),
                   "its refresh");
    });
  }

 private:
  static bool is_outdated(const PartitionQueue* queue) { return !queue->is_current(); }

  const Queue* parent_of(const Queue& queue) const {
    return queue.id == kRootQueue ? nullptr : &state_.queues()[index_of(queue.spec.parent)];
  }

  void make_due(const Queue& lowest) {
    for (const Queue* queue = &lowest; queue != nullptr && !queue->refresh->due; queue = parent_of(*queue)) {
      queue->refresh.edit().due = true;
      due_.push_back(queue);
    }
  }

  // Watches only the leaves where somebody still waits, with their ancestors, which makes those due.
  void keep_waiting() {
    for (const Queue* queue : watched_) queue->refresh.edit().watched = false;
    before_.swap(watched_);
    watched_.clear();
    for (const Queue* queue : before_) {
      if (queue->has_waiting_apps()) follow_demand(*queue);
    }
  }

  const SchedulerState& state_;
  std::vector<const Queue*> watched_;  // at least the leaves where somebody waits, and their ancestors
  std::vector<const Queue*> before_;
  std::vector<const Queue*> due_;  // with their ancestors
  bool all_due_ = false;
};

}  // namespace capsched::alloc
