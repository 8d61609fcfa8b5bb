// Containers that the scheduler has ended, and that still run until their nodes hear of it.
#pragma once

#include <queue>
#include <vector>

#include "capsched/scheduler.hpp"
#include "core/amounts.hpp"
#include "simulator/host/node_managers.hpp"

namespace capsched::sim {

/// A node is told to stop such a container at one heartbeat, and reports its exit at the next. Its queue has
/// the room back at once, but the node only then.
class ContainerCleanup {
 public:
  ContainerCleanup(Scheduler& scheduler, const NodeManagers& nodes) : scheduler_(scheduler), nodes_(nodes) {}

  /// The node hears of it at its first heartbeat from `told_from` on.
  void add(const Container& container, const Amounts& size, Millis now, Millis told_from);
  [[nodiscard]] Millis next_time() const { return exits_.empty() ? kForever : exits_.top().reported; }
  void play_due(Millis now);

 private:
  struct Exit {
    Millis reported = 0;
    NodeId node{};
    const Amounts* size = nullptr;
    bool operator<(const Exit& other) const { return reported > other.reported; }
  };

  Scheduler& scheduler_;
  const NodeManagers& nodes_;
  std::priority_queue<Exit> exits_;
  std::vector<Resources> stopping_;  ///< by NodeId
};

}  // namespace capsched::sim
