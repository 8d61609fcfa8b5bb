// All that a Scheduler holds.
#pragma once

#include <memory>
#include <utility>

#include "plan/scheduler/applications.hpp"
#include "plan/scheduler/hosted_cluster.hpp"
#include "plan/scheduler/limit_feed.hpp"
#include "plan/scheduler/monitors.hpp"

namespace capsched::scheduling {

struct State {
  /// As HostedCluster's.
  State(std::shared_ptr<const QueueTree> tree, const Cluster& cluster, const SchedulerOptions& options,
        std::span<const Millis> heartbeat_offsets = {})
      : host(std::move(tree), cluster, options, heartbeat_offsets), limits(host), apps(host, limits) {}

  HostedCluster host;
  LimitFeed limits;
  Applications apps;
  IdleQueues idle_queues;  ///< what the last round of deletion found
  PreemptionMonitor preemption;
  bool has_just_preempted = false;  ///< allocate() has not run since
};

}  // namespace capsched::scheduling
