// When an accepted application may run: once max-parallel-apps lets it, and then the AM limits of its leaf.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "plan/scheduler/am_limits.hpp"
#include "plan/scheduler/app.hpp"
#include "plan/scheduler/headroom.hpp"
#include "plan/scheduler/hosted_cluster.hpp"
#include "plan/scheduler/parallel_limits.hpp"

namespace capsched::scheduling {

/// Hadoop looks at a leaf's pending applications only when one of its applications arrives or ends, or the
/// cluster changes. It then goes by the figures of the last heartbeat that visited the leaf.
class Activation {
 public:
  /// All three must outlive this. An application is in `apps` from accept() until after remove().
  Activation(const HostedCluster& host, const AppTable& apps, Headroom& headroom);

  /// Counts a new application in its leaf.
  void accept(AppId id);
  /// Puts an accepted application in line.
  void enqueue(AppId id);
  /// Whether an application wants containers. Call it when that changes.
  void set_asking(const App& app, bool asking);
  /// The application must not be asking.
  void remove(AppId id);
  /// The applications that have become active since the last call.
  [[nodiscard]] std::vector<AppId> take_activated();

  /// Call it when the tree has changed and the applications have their new leaves, and then follow_totals().
  void follow_queues(const Renumbering& moved);
  /// Call it when the guarantees have been resolved again.
  void follow_totals();
  /// Call it when the allocator has placed all that it can. That stands for a round of heartbeats.
  void end_round() { ++round_; }

  /// Accepted ones.
  [[nodiscard]] int applications_in(QueueId leaf) const { return leaves_[index_of(leaf)].applications; }
  [[nodiscard]] const AmLimits& am_limits_of(QueueId leaf) const { return leaves_[index_of(leaf)].am_limits; }
  /// For an application in line that is not active.
  [[nodiscard]] Reason why_pending(AppId id) const;

 private:
  struct Leaf {
    AmLimits am_limits;
    int applications = 0;
    std::int64_t round = 0;  ///< when owes_visit() last saw it
  };

  void enter_am_limits(AppId id);
  void activate(QueueId leaf);
  [[nodiscard]] bool owes_visit(Leaf& leaf) const;
  void catch_up(QueueId leaf);
  void visit(QueueId leaf);

  const HostedCluster& host_;
  const AppTable& apps_;
  Headroom& headroom_;
  ParallelLimits parallel_;
  std::deque<Leaf> leaves_;  ///< by QueueId; a parent's entry stays empty
  std::vector<AppId> activated_;
  std::int64_t round_ = 0;
};

}  // namespace capsched::scheduling
