// Plays the cluster's nodes: they change their state as the workload's events say.
#pragma once

#include <vector>

#include "capsched/scheduler.hpp"
#include "labels/cluster.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {

class NodeManagers {
 public:
  /// `scheduler` has this cluster, and must outlive this.
  NodeManagers(Scheduler& scheduler, Cluster cluster);
  NodeManagers(const NodeManagers&) = delete;
  NodeManagers& operator=(const NodeManagers&) = delete;

  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  /// Returns the containers that are lost.
  [[nodiscard]] std::vector<RunningContainer> apply(const Event& event);
  /// The nodes that take no containers now, and what that costs.
  [[nodiscard]] Diagnostics left_out() const;

 private:
  Scheduler& scheduler_;
  Cluster cluster_;
  NodeFinder finder_;
};

}  // namespace capsched::sim
