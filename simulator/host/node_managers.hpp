// Plays the NodeManagers: they hold containers, and tell of one that has exited at their next heartbeat.
#pragma once

#include <cstdint>
#include <map>
#include <span>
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
  [[nodiscard]] const std::vector<Millis>& phases() const { return phases_; }
  [[nodiscard]] Heartbeats heartbeats_of(NodeId node) const { return {interval_, phases_[index_of(node)]}; }
  /// A silent node tells nothing until it is back.
  void set_state(NodeId node, NodeState state, Millis now);

  /// The caller fills it in, and then calls plan_report().
  Container& add(ContainerId id, NodeId node);
  void plan_report(const Container& added);
  /// A container that had no end exits, just after the nodes' heartbeats of that millisecond.
  void exit(Slot slot, Millis now);
  /// The result lasts until the next add().
  const Container& remove(Slot slot);
  /// Removes those of the scheduler's released containers that are still here. The result is sorted by ask,
  /// then by slot.
  std::vector<Container> remove(std::span<const RunningContainer> released);

  /// No heartbeat before this one tells of an exit.
  [[nodiscard]] Millis next_time() const { return reports_due_ == 0 ? kForever : reports_.next_time(); }
  /// Removes one of the containers whose exit is told at `now`. Null if there is none.
  [[nodiscard]] const Container* take_exited(Millis now);
  /// Likely the next that it will return, or else no container. That one was last touched when it started, so
  /// this begins to fetch it.
  [[nodiscard]] ContainerId prefetch_next() {
    const TimedEvent* next = reports_.peek();
    if (next == nullptr) return {};
    __builtin_prefetch(&entries_[next->slot]);
    __builtin_prefetch(&bucket_of(next->container));
    return next->container;
  }

 private:
  static constexpr Slot kNone = ~Slot{0};

  /// One cache line.
  struct alignas(64) Entry {
    Container container;
    Slot next_in_bucket = kNone;
    bool is_report_due = false;  ///< an event in `reports_` counts
  };

  void report_from(Entry& entry, Millis earliest);
  /// Returns whether its node is silent.
  bool keep_if_silent(const Entry& entry);
  void grow();
  /// The link that leads to the container; kNone if there is no such container.
  Slot& link_to(ContainerId id);
  Slot& bucket_of(ContainerId id) { return buckets_[index_of(id) & (buckets_.size() - 1)]; }

  Millis interval_;
  std::vector<Millis> phases_;
  std::map<NodeId, std::vector<ContainerId>> silent_;  ///< each with the exits that it has not told of
  std::vector<Entry> entries_;
  std::vector<Slot> free_;
  /// The entries by the low bits of their ids, in which the allocator's containers differ. A container that
  /// replaces another mostly takes its bucket, which is then in the cache.
  std::vector<Slot> buckets_{kNone};
  EventQueue reports_;  ///< the events of removed containers stay until their time
  std::size_t reports_due_ = 0;
};

}  // namespace capsched::sim
