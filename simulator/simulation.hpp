// Plays a workload on a cluster in virtual time. The same inputs give the same outcome. A run reads no
// files and changes none of its inputs, so several threads may run at once on the same ones.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"
#include "labels/cluster.hpp"
#include "simulator/outcome.hpp"
#include "simulator/scheduler_choice.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {

/// How often the causes of waiting are looked up. No time in an outcome depends on it.
enum class Causes : std::uint8_t {
  kRough,  ///< enough to rank them
  kUsual,  ///< at every instant of a small run
  kExact,  ///< at every instant, however large the run
};

inline constexpr std::int64_t kStepsPerProgress = 4096;

struct RunOptions {
  std::optional<Millis> until;  ///< the last instant to play
  /// Called every kStepsPerProgress steps or so, with the time and the allocations so far.
  std::function<void(Millis, std::int64_t)> on_progress;
  /// Called with a line on each event, and on each change of a label's total.
  std::function<void(Millis, const std::string&)> on_cluster_change;
  /// Called at the end of an instant for each usage that differs from before it, parents first. Within an
  /// instant it is also called before a fall that would hide a rise.
  std::function<void(const UsageChange&)> on_usage;
  /// Called by the end of an instant in which containers were asked for, granted or withdrawn.
  std::function<void(const PendingChange&)> on_pending;
  /// Called at the start, and at the end of each instant in which guarantees and maximums may have changed.
  std::function<void(Millis, const QueueTree&, const Resolution&)> on_limits;
  SchedulerKind scheduler = SchedulerKind::kStock;
  /// Draws the times within their intervals at which nodes, AMs and the preemption monitor heartbeat.
  std::int64_t seed = 0;
  Causes causes = Causes::kUsual;
  std::optional<std::size_t> followed_app;  ///< a position in the workload, whose causes are exact
};

/// `tree` is one that Hadoop accepts, and the workload was read for this cluster, with its reloads.
/// Throws InputError past a limit.
[[nodiscard]] Outcome simulate(const QueueTree& tree, const Cluster& cluster, const Workload& workload,
                               const RunOptions& options = {});

}  // namespace capsched::sim
