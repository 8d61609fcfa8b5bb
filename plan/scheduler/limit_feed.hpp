// Gives the allocator the queues' limits, as late as it can do without them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/lending_limit.hpp"
#include "plan/scheduler/hosted_cluster.hpp"
#include "plan/scheduler/queue_tally.hpp"

namespace capsched::scheduling {

/// Each auto-created queue changes the guarantees of its siblings, and each container that ends on a
/// decommissioning node changes them all. But only preemption reads the limits of a queue without demand,
/// unless that queue or one below it has a lending limit.
class LimitFeed {
 public:
  /// `host` must outlive this.
  explicit LimitFeed(HostedCluster& host) : host_(host) { read_lending_limits(); }

  /// An application has demand while it is held back or wants containers. Call these when that changes.
  void add_demand(QueueId leaf);
  void remove_demand(QueueId leaf) { demand_.remove(host_.tree(), leaf); }
  /// The leaves with demand, and their ancestors.
  [[nodiscard]] std::span<const QueueId> in_demand() const { return demand_.queues(); }

  /// Call it before the allocator decides, admits or explains.
  void tell_in_demand() {
    if (told_in_demand_ != host_.resolutions()) catch_up();
  }
  /// Call it before the allocator preempts.
  void tell_all();
  /// Call it when the tree has been replaced.
  void follow_queues(const Renumbering& moved);

 private:
  void read_lending_limits();
  void list_new_lenders();
  void tell_lenders();
  void catch_up();
  void tell(std::span<const QueueId> queues);
  void write(QueueId queue, LabelId label, QueueLimits& limits) const;

  HostedCluster& host_;
  QueueTally demand_;
  LendingLimits lending_limits_;  ///< none under predicts_hadoop
  std::vector<QueueId> lenders_;  ///< the queues with a lending limit, and their ancestors
  std::vector<bool> is_lender_;   ///< by QueueId, for the queues that have been looked at
  // Values of HostedCluster::resolutions(): when the limits were last given.
  std::int64_t told_all_ = 0;
  std::int64_t told_in_demand_ = 0;
  std::int64_t told_lenders_ = 0;
  std::vector<std::int64_t> told_;  ///< by QueueId
  // Kept for their storage.
  std::vector<QueueId> path_;
  std::vector<LimitsUpdate> updates_;
};

}  // namespace capsched::scheduling
