// Hadoop's two monitors of queues made on demand: one removes idle queues, one moves guarantees between
// leaves.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "simulator/hosted_cluster.hpp"

namespace capsched::sim {

/// Each runs only if the monitors are on and it is among their policies. Rounds fall on multiples of its
/// interval; those that could find nothing new are skipped, so that a run ends.
class QueueMonitors {
 public:
  /// `host` must outlive this.
  explicit QueueMonitors(const HostedCluster& host) : host_(host) {}

  /// Call it after each instant that is played. Throws InputError if a key's value is unusable.
  void note_change(Millis now);
  [[nodiscard]] std::optional<Millis> next_time() const;
  /// Runs a round of next_time(), and returns the tree if that changes it. `busy` has the leaves with
  /// applications, by their oldest one.
  [[nodiscard]] std::optional<QueueTree> run_round(std::span<const QueueId> busy);

 private:
  struct Timer {
    std::optional<Millis> interval;  ///< none: the monitor is off
    std::optional<Millis> next;

    void schedule_after(Millis now);
  };

  [[nodiscard]] std::optional<QueueTree> remove_idle(std::span<const QueueId> busy);
  [[nodiscard]] std::optional<QueueTree> share_guarantees(std::span<const QueueId> busy) const;

  const HostedCluster& host_;
  std::shared_ptr<const Configuration> read_from_;
  Timer removal_;
  Timer sharing_;
  std::set<std::string> marked_;  ///< the paths that were idle in the last round of removal
};

}  // namespace capsched::sim
