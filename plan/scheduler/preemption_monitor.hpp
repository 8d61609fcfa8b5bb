// Runs the allocator's rounds of preemption under the keys that are in force.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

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

}  // namespace capsched::scheduling
