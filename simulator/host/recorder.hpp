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
    waits_[index_of(leaf)].add(wait);
    if (allocation.borrowed) loans_.emplace(leaf, host_.label_of(allocation.node));
  }
  /// Of a container, be it allocated or adopted.
  void note_start(QueueId leaf, LabelId label, const Resources& size, Millis now) {
    ++running_;
    usage_rose_ = static_cast<bool>(on_usage_);
    usage_.add(leaf, label, size.amounts(), 1, now);
  }
  void note_end(QueueId leaf, LabelId label, const Resources& size, Millis now) {
    // A peak may last no time.
    if (usage_rose_) report_usage(now);
    --running_;
    usage_.add(leaf, label, size.amounts(), -1, now);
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
  void write_to(Outcome& outcome, const std::vector<std::int64_t>& waiting) const;

 private:
  /// Usage past a queue's maximum on a non-exclusive label, which Hadoop ignores for a borrowed container.
  struct Overdraft {
    std::size_t resource = kMemory;
    Amount used = 0;
    Amount max = 0;
  };

  void look_for_overdraft(QueueId queue, LabelId label);

  const scheduling::HostedCluster& host_;
  std::function<void(const UsageChange&)> on_usage_;
  bool usage_rose_ = false;  ///< since `on_usage_` was last told
  UsageMeter usage_;
  std::vector<WaitHistogram> waits_;             ///< by leaf
  std::set<std::pair<QueueId, LabelId>> loans_;  ///< the leaves that have borrowed in this round
  std::map<std::pair<LabelId, std::string>, Overdraft> overdrafts_;  ///< the worst, by label and path
  std::size_t running_ = 0;                                          ///< containers
  bool filled_the_allocator_ = false;
};

}  // namespace capsched::sim
