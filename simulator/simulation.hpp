// Plays a workload on a cluster in virtual time. The same inputs give the same outcome.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"
#include "labels/cluster.hpp"
#include "plan/reasons.hpp"
#include "simulator/statistics.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {

enum class AppState : std::uint8_t {
  kUnsubmitted,  ///< the run ended first
  kRejected,
  kUnadmitted,  ///< accepted, but its queues have no room for its gangs
  kHeld,        ///< accepted, but held back by max-parallel-apps or a master limit
  kAdmitted,    ///< free to get containers
  kFinished,
  kKilled,  ///< at the end of its lifetime
};

struct ContainersOnNode {
  NodeId node{};
  std::int64_t count = 0;
};

struct AppOutcome {
  AppState state = AppState::kUnsubmitted;
  bool admitted = false;
  std::string queue;              ///< the full path, if it was accepted
  std::optional<Millis> started;  ///< when its first container did
  std::optional<Millis> finished;
  std::int64_t containers = 0;          ///< that run at the end, the master included
  std::vector<ContainersOnNode> nodes;  ///< the same, in the cluster's order
  std::vector<Reason> waiting;          ///< empty only if it lacks nothing
};

/// Of a queue's whole subtree.
struct QueueOutcome {
  std::vector<Usage> usage;  ///< by LabelId, for the cluster's labels
  WaitHistogram waits;       ///< from asking to starting, of each container that was allocated
  std::int64_t waiting = 0;  ///< containers that are asked for and do not run at the end
};

struct Outcome {
  Millis end = 0;
  bool cut_short = false;  ///< whether more would have happened after `until`
  std::int64_t allocations = 0;
  std::int64_t preemptions = 0;
  bool filled_the_allocator = false;  ///< it held as many containers as it can
  std::int64_t lost = 0;              ///< containers, with their nodes
  std::vector<AppOutcome> apps;       ///< in the workload's order
  std::vector<QueueOutcome> queues;   ///< by QueueId
  /// The tree at the end, which `queues` and `resolution` are of; null if it is still the given one.
  std::shared_ptr<const QueueTree> changed_tree;
  Resolution resolution;                ///< at the end
  Diagnostics diagnostics;              ///< the nodes that are left out at the end, and what is not simulated
  Resources average_total;              ///< of the whole cluster, over the time of the run
  std::vector<std::string> overdrafts;  ///< a sentence on each queue that has borrowed past its maximum
};

/// What a queue's subtree holds on a label from now on.
struct UsageChange {
  Millis at = 0;
  std::string_view queue;
  std::string_view label;
  Resources used;
};

struct RunOptions {
  std::optional<Millis> until;  ///< the last instant to play
  /// Called every few thousand steps, with the time and the allocations so far.
  std::function<void(Millis, std::int64_t)> on_progress;
  /// Called with a line on each event, and on each change of a label's total.
  std::function<void(Millis, const std::string&)> on_cluster_change;
  /// Called at the end of an instant for each usage that differs from before it, parents first. Within an
  /// instant it is also called before a fall that would hide a rise.
  std::function<void(const UsageChange&)> on_usage;
  /// Called at the start, and at the end of each instant in which guarantees and maximums may have changed.
  std::function<void(Millis, const QueueTree&, const Resolution&)> on_limits;
};

/// `tree` is one that Hadoop accepts, and the workload was read for this cluster. Throws InputError past
/// a limit.
[[nodiscard]] Outcome simulate(const QueueTree& tree, const Cluster& cluster, const Workload& workload,
                               const RunOptions& options = {});

}  // namespace capsched::sim
