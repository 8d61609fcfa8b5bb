// Plays the NodeManagers: they hold containers, and tell of one that has exited at their next heartbeat.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "labels/cluster.hpp"
#include "simulator/host/event_queue.hpp"
#include "simulator/host/heartbeats.hpp"
#include "simulator/host/tasks.hpp"

namespace capsched::sim {

/// From its allocation until the scheduler has released it.
struct Container {
  ContainerId id{};
  NodeId node{};
  std::uint32_t ask = 0;   ///< a position in the AppTable
  Millis starts = 0;       ///< when its AM fetches it
  Millis ends = kForever;  ///< when it exits, if it does so by itself
  bool adopted = false;    ///< it ran before its application was submitted
  Slot slot = 0;           ///< set by add()
};

class NodeManagers {
 public:
  /// Draws a phase for each node that is running. Without `phases`, they heartbeat in the cluster's order.
  NodeManagers(const Cluster& cluster, Millis interval, Phases* phases);

  /// By NodeId.
  [[nodiscard]] std::vector<Millis> phases() const;
  [[nodiscard]] const Heartbeats& heartbeats_of(NodeId node) const {
    return nodes_[index_of(node)].heartbeats;
  }
  /// A silent node tells nothing until it is back.
  void set_state(NodeId node, NodeState state, Millis now);

  /// The caller fills it in, and then calls plan_report().
  Container& add(NodeId id);
  void plan_report(const Container& added);
  /// A container that had no end exits, just after the nodes' heartbeats of that millisecond.
  void exit(Slot slot, Millis now);
  Container remove(Slot slot);
  /// Removes containers that the scheduler has released. The result is sorted by ask, then by slot.
  std::vector<Container> remove(std::vector<RunningContainer> released);

  /// No heartbeat before this one tells of an exit.
  [[nodiscard]] Millis next_time() const { return reports_due_ == 0 ? kForever : reports_.next_time(); }
  /// Removes one of the containers whose exit is told at `now`.
  [[nodiscard]] std::optional<Container> take_exited(Millis now);

 private:
  static constexpr Slot kGap = ~Slot{0};

  struct NodeManager {
    Heartbeats heartbeats;
    bool is_silent = false;
    std::uint32_t gaps = 0;
    /// One that is removed leaves kGap, since moving another into its place would wait for memory.
    std::vector<Slot> containers;
  };
  /// One cache line.
  struct alignas(64) Entry {
    Container container;
    std::uint32_t place = 0;     ///< in its node's list
    bool is_report_due = false;  ///< an event in `reports_` counts
  };

  void report_from(Entry& entry, Millis earliest);
  /// Returns its containers.
  const std::vector<Slot>& close_gaps(NodeManager& node);

  std::vector<NodeManager> nodes_;
  std::vector<Entry> entries_;
  std::vector<Slot> free_;
  EventQueue reports_;  ///< the events of removed containers stay until their time
  std::size_t reports_due_ = 0;
};

}  // namespace capsched::sim
