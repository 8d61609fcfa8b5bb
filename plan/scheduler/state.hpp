// All that a Scheduler holds.
#pragma once

#include <memory>
#include <utility>

#include "plan/scheduler/applications.hpp"
#include "plan/scheduler/hosted_cluster.hpp"
#include "plan/scheduler/monitors.hpp"

namespace capsched::scheduling {

struct State {
  /// As HostedCluster's.
  State(std::shared_ptr<const QueueTree> tree, const Cluster& cluster, const SchedulerOptions& options)
      : host(std::move(tree), cluster, options), apps(host) {}

  HostedCluster host;
  Applications apps;
  IdleQueues idle_queues;  ///< what the last round of deletion found
  PreemptionMonitor preemption;
  bool has_just_preempted = false;  ///< allocate() has not run since
};

}  // namespace capsched::scheduling
