// What a run comes to.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"
#include "plan/reasons.hpp"
#include "simulator/statistics.hpp"

namespace capsched::sim {

enum class AppState : std::uint8_t {
  kUnsubmitted,  ///< the run ended first
  kRejected,
  kUnadmitted,  ///< accepted, but its queues have no room for its gangs
  kHeld,        ///< accepted, but held back by max-parallel-apps or an AM limit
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
  std::int64_t containers = 0;          ///< that run at the end, the AM included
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

}  // namespace capsched::sim
