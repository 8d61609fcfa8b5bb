// Hadoop's three monitors: preemption, the deletion of idle queues, and the guarantees of managed leaves.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "capsched/plan_types.hpp"
#include "plan/scheduler/hosted_cluster.hpp"

namespace capsched::scheduling {

class PreemptionMonitor {
 public:
  /// With preemption off, a round only lets go of what earlier ones have begun. Throws InputError if a key's
  /// value is unusable.
  [[nodiscard]] PreemptionRound run_round(HostedCluster& host, Millis now);

 private:
  std::optional<PlannedPreemption> planned_;
  /// The tree whose queues `planned_` lists, and how many it had: auto-creation grows it in place.
  std::shared_ptr<const QueueTree> tree_;
  std::size_t queues_ = 0;
};

// These two give nothing unless the monitors are on, with that one among their policies. They throw
// InputError if the interval is unusable.
[[nodiscard]] std::optional<Millis> queue_deletion_interval(const QueueTree& tree);
[[nodiscard]] std::optional<Millis> queue_management_interval(const QueueTree& tree);

// Below, `busy` has the leaves with applications, by their oldest one.

/// A queue goes once two rounds in a row find it idle, whatever ran in it between them.
[[nodiscard]] IdleQueues find_idle_queues(const QueueTree& tree, std::span<const QueueId> busy,
                                          const IdleQueues& last_round);

/// The tree in which each managed parent's busy leaves have the guarantees of its idle ones, if that differs.
[[nodiscard]] std::optional<QueueTree> with_managed_guarantees(const QueueTree& tree,
                                                               std::span<const QueueId> busy);

}  // namespace capsched::scheduling
