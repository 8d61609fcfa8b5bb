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

  void note_allocation(QueueId leaf, const Allocation& allocation, Millis wait) {
    new_waits_.emplace_back(leaf, wait);
    if (allocation.borrowed) loans_.emplace(leaf, host_.label_of(allocation.node));
  }
  /// Of a container, be it allocated or adopted. `size` must last as long as the run.
  void note_start(QueueId leaf, NodeId node, const Amounts& size, Millis now) {
    ++running_;
    usage_rose_ = static_cast<bool>(on_usage_);
    note(leaf, node, size, now, true);
  }
  void note_end(QueueId leaf, NodeId node, const Amounts& size, Millis now) {
    // A peak may last no time.
    if (usage_rose_) report_usage(now);
    --running_;
    note(leaf, node, size, now, false);
  }
  /// Call it when all that fits has been allocated.
  void end_round();
  /// Tells `on_usage` what has changed since the last call.
  void report_usage(Millis now);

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
  struct Change {
    QueueId leaf{};
    NodeId node{};
    const Amounts* size = nullptr;
    Millis at = 0;
    bool is_start = false;
  };

  void note(QueueId leaf, NodeId node, const Amounts& size, Millis now, bool is_start) {
    changes_[uncounted_] = {leaf, node, &size, now, is_start};
    if (++uncounted_ == kBatch) catch_up();
  }
  void catch_up();
  void look_for_overdraft(QueueId queue, LabelId label);

  const scheduling::HostedCluster& host_;
  std::function<void(const UsageChange&)> on_usage_;
  bool usage_rose_ = false;  ///< since `on_usage_` was last told
  std::vector<Change> changes_ = std::vector<Change>(kBatch);
  std::size_t uncounted_ = 0;  ///< the first so many of those
  std::vector<std::pair<QueueId, Millis>> new_waits_;
  UsageMeter usage_;
  std::vector<WaitHistogram> waits_;             ///< by leaf
  std::set<std::pair<QueueId, LabelId>> loans_;  ///< the leaves that have borrowed in this round
  std::map<std::pair<LabelId, std::string>, Overdraft> overdrafts_;  ///< the worst, by label and path
  std::size_t running_ = 0;                                          ///< containers
  bool filled_the_allocator_ = false;
};

}  // namespace capsched::sim
