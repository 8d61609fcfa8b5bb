// When Hadoop's monitors run in virtual time.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "engine/queues/queue_tree.hpp"
#include "simulator/host/forever.hpp"
#include "simulator/host/heartbeats.hpp"

namespace capsched::sim {

/// Rounds that could find nothing new are skipped, so that a run ends.
struct MonitorTimer {
  std::optional<Millis> interval;  ///< none: the monitor is off
  Millis next = kForever;
  Millis phase = 0;

  /// There will be a round no later than the first from that time on.
  void schedule(Millis earliest);
};

struct MonitorTimers {
  /// Draws the phase of preemption, if it is on. Throws InputError if a key's value is unusable.
  MonitorTimers(const QueueTree& tree, Phases& phases);

  MonitorTimer preemption;
  MonitorTimer queue_deletion;
  MonitorTimer queue_management;

  [[nodiscard]] Millis next_of_queues() const { return std::min(queue_deletion.next, queue_management.next); }
  /// Call it after each instant that is played. Throws InputError if a key's value is unusable.
  void note_change(const QueueTree& tree, Millis now);

 private:
  void read_preemption_keys(const QueueTree& tree);
  void schedule_queue_monitors(const QueueTree& tree, Millis now);

  bool preempts_ = false;
  // What the intervals were read from.
  std::shared_ptr<const Configuration> of_preemption_;
  std::shared_ptr<const Configuration> of_queue_monitors_;
};

}  // namespace capsched::sim
