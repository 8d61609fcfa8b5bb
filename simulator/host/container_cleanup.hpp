// Containers that the scheduler has ended, and that still run until their nodes hear of it.
#pragma once

#include <queue>
#include <set>
#include <vector>

#include "core/amounts.hpp"
#include "plan/scheduler/hosted_cluster.hpp"
#include "simulator/host/node_managers.hpp"

namespace capsched::sim {

/// A node is told to stop such a container at one heartbeat, and reports its exit at the next. Its queue has
/// the room back at once, but the node only then.
class ContainerCleanup {
 public:
  ContainerCleanup(scheduling::HostedCluster& host, const NodeManagers& nodes) : host_(host), nodes_(nodes) {}

  /// The node hears of it at its first heartbeat from `told_from` on.
  void add(const Container& container, const Amounts& size, Millis now, Millis told_from);
  /// Under the plugin, a container that has ever had notice counts as preempted, however it ends.
  void note_victims(const PreemptionRound& round);
  void note_exit(const Container& container) {
    if (!victims_.empty()) victims_.erase(container.id);
  }
  [[nodiscard]] Millis next_time() const { return exits_.empty() ? kForever : exits_.top().reported; }
  /// Returns whether a node has more room.
  bool play_due(Millis now);

 private:
  struct Exit {
    Millis reported = 0;
    NodeId node{};
    const Amounts* size = nullptr;
    bool preempted = false;
    bool operator<(const Exit& other) const { return reported > other.reported; }
  };

  [[nodiscard]] Resources& room_of(const Exit& exit);

  scheduling::HostedCluster& host_;
  const NodeManagers& nodes_;
  std::priority_queue<Exit> exits_;
  std::set<ContainerId> victims_;
  std::vector<scheduling::Stopping> stopping_;  ///< by NodeId
};

}  // namespace capsched::sim
