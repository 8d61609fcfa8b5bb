// Keeps a run's figures per queue: usage, waits and overdrafts.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "capsched/scheduler_types.hpp"
#include "plan/scheduler/hosted_cluster.hpp"
#include "simulator/outcome.hpp"
#include "simulator/statistics.hpp"

namespace capsched::sim {

class Recorder {
 public:
  /// `host` must outlive this. `on_usage` may be empty.
  Recorder(const scheduling::HostedCluster& host, std::function<void(const UsageChange&)> on_usage);

  /// Call it just before note_start().
  void note_allocation(QueueId leaf, const Allocation& allocation, Millis wait) {
    changes_[uncounted_].wait = wait;
    if (allocation.borrowed) [[unlikely]]
      note_loan(leaf, allocation.node);
  }
  /// Of a container, be it allocated or adopted. `size` must last as long as the run.
  void note_start(QueueId leaf, NodeId node, const Amounts& size, Millis now) {
    ++running_;
    usage_rose_ = static_cast<bool>(on_usage_);
    note(leaf, node, size, now, true);
  }
  void note_end(QueueId leaf, NodeId node, const Amounts& size, Millis now) {
    // A peak may last no time.
    if (usage_rose_) [[unlikely]]
      report_changes(now);
    --running_;
    note(leaf, node, size, now, false);
  }
  /// Call it when all that fits has been allocated.
  void end_round() {
    filled_the_allocator_ |= running_ == AllocatorSettings::kMaxContainers;
    if (!loans_.empty()) look_for_overdrafts();
  }
  /// Tells `on_usage` what has changed since the last call.
  void report_usage(Millis now) {
    if (on_usage_) report_changes(now);
  }

  /// Call it when queues may have been auto-created.
  void follow_new_queues();
  /// Call it when `before` has been replaced.
  void follow_queues(const QueueTree& before, const scheduling::Renumbering& moved, Millis now);

  /// Adds the figures to the outcome of a run that has ended. `waiting` has the containers that each leaf
  /// lacks.
  void write_to(Outcome& outcome, const std::vector<std::int64_t>& waiting);

 private:
  /// Usage past a queue's maximum on a non-exclusive label, which Hadoop ignores for a borrowed container.
  struct Overdraft {
    std::size_t resource = kMemory;
    Amount used = 0;
    Amount max = 0;
  };

  /// Changes are counted in batches. Between two decisions the figures would be in no cache, and would push
  /// the allocator's records out.
  static constexpr std::size_t kBatch = 1024;
  static constexpr Millis kNotAllocated = -1;
  struct Change {
    QueueId leaf{};
    NodeId node{};
    const Amounts* size = nullptr;
    Millis at = 0;
    Millis wait = kNotAllocated;
    bool is_start = false;
  };

  void note(QueueId leaf, NodeId node, const Amounts& size, Millis now, bool is_start) {
    Change& change = changes_[uncounted_];
    change = {leaf, node, &size, now, change.wait, is_start};
    if (++uncounted_ == kBatch) catch_up();
  }
  void catch_up();
  void note_loan(QueueId leaf, NodeId node);
  void report_changes(Millis now);
  void look_for_overdrafts();
  void look_for_overdraft(QueueId queue, LabelId label);

  const scheduling::HostedCluster& host_;
  std::function<void(const UsageChange&)> on_usage_;
  bool usage_rose_ = false;  ///< since `on_usage_` was last told
  std::vector<Change> changes_ = std::vector<Change>(kBatch);
  std::size_t uncounted_ = 0;  ///< the first so many of those
  UsageMeter usage_;
  std::vector<WaitHistogram> waits_;             ///< by leaf
  std::set<std::pair<QueueId, LabelId>> loans_;  ///< the leaves that have borrowed in this round
  std::map<std::pair<LabelId, std::string>, Overdraft> overdrafts_;  ///< the worst, by label and path
  std::size_t running_ = 0;                                          ///< containers
  bool filled_the_allocator_ = false;
};

}  // namespace capsched::sim
