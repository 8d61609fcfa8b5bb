// When an accepted application may run: once max-parallel-apps lets it, and then the AM limits of its leaf.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "plan/scheduler/am_limits.hpp"
#include "plan/scheduler/app.hpp"
#include "plan/scheduler/headroom.hpp"
#include "plan/scheduler/hosted_cluster.hpp"
#include "plan/scheduler/parallel_limits.hpp"
#include "plan/scheduler/queue_tally.hpp"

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
  /// As AmLimits::set_asking().
  void set_asking(AppId id, const App& app, bool asking);
  /// Call it for each container that it gets under predicts_hadoop.
  void note_allocation(const App& app) { leaves_[index_of(app.spec.queue)].user_limit_is_stale = true; }
  /// If it is asking, say afterwards that it is not: Hadoop fills its place while its user is still active.
  void remove(AppId id);
  /// The applications that have become active since the last call.
  [[nodiscard]] std::vector<AppId> take_activated();
  [[nodiscard]] bool has_activated() const { return !activated_.empty(); }

  /// Call it when the tree has changed and the applications have their new leaves, and then update_below().
  void follow_queues(const Renumbering& moved);
  /// Does what Hadoop does when it has resolved the guarantees below `top` again. `in_demand` has every leaf
  /// where an application is pending or wants containers.
  void update_below(QueueId top, std::span<const QueueId> in_demand);
  /// Call it when the allocator has placed all that it can. Where it plays no heartbeats, that stands for
  /// a round of them. It may activate applications.
  void end_round() {
    ++round_;
    if (!shut_out_.empty()) retry_shut_out();
  }

  /// Accepted ones.
  [[nodiscard]] int applications_in(QueueId leaf) const { return occupied_.count(leaf); }
  [[nodiscard]] const AmLimits& am_limits_of(QueueId leaf) const { return leaves_[index_of(leaf)].am_limits; }
  // For an application in line that is not active.
  [[nodiscard]] Hold hold_on(AppId id) const;
  [[nodiscard]] Reason why_pending(AppId id) const;

 private:
  struct Leaf {
    AmLimits am_limits;
    // When catch_up() last saw it.
    std::uint64_t visits = 0;  ///< as in LeafVisit, or else the rounds
    Resources used;
    bool user_limit_is_stale = false;
  };

  void enter_am_limits(AppId id);
  void activate(QueueId leaf);
  /// Takes over what the heartbeats have left in the leaf, but for the headroom if that is about to be
  /// updated.
  void catch_up(QueueId id, bool with_headroom = true);
  void follow_heartbeats(QueueId id, bool with_headroom);
  void visit(QueueId leaf);
  /// The plugin works a leaf's headroom out afresh whenever an application joins or leaves it.
  void update_headroom(QueueId leaf);
  void note_if_shut_out(QueueId leaf);
  void retry_shut_out();

  const HostedCluster& host_;
  const AppTable& apps_;
  Headroom& headroom_;
  ParallelLimits parallel_;
  std::deque<Leaf> leaves_;  ///< by QueueId; a parent's entry stays empty
  QueueTally occupied_;      ///< counts the accepted applications
  std::vector<AppId> activated_;
  /// Leaves that had no room and no demand when an application came, with the headroom that it was last tried
  /// under. The plugin tries again as that rises.
  std::map<QueueId, Resources> shut_out_;
  std::uint64_t round_ = 0;
};

}  // namespace capsched::scheduling
