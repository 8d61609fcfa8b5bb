// Reads Hadoop's preemption keys, and runs the allocator's rounds of preemption in virtual time.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "simulator/hosted_cluster.hpp"

namespace capsched::sim {

/// Rounds fall on multiples of the monitoring interval. Those that could find nothing new are skipped, so
/// that a run ends.
class Preemption {
 public:
  /// `host` must outlive this.
  explicit Preemption(HostedCluster& host) : host_(host) {}

  /// Call it after each instant that is played. Throws InputError if a key's value is unusable.
  void note_change(Millis now);
  [[nodiscard]] std::optional<Millis> next_time() const { return next_; }
  /// Runs the round of next_time(), and returns the containers that the allocator has released.
  [[nodiscard]] std::vector<RunningContainer> run_round();

 private:
  void read_keys();
  void schedule(Millis earliest);

  HostedCluster& host_;
  std::shared_ptr<const Configuration> read_from_;
  PreemptionSettings settings_;  ///< `observe_only` also stands for off
  bool any_protection_ = false;  ///< whether a key could protect a queue, even one that is made later
  Millis interval_ = 1;
  std::optional<Millis> next_;
};

}  // namespace capsched::sim
