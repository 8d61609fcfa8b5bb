// The layer above the allocator: where an application lands, whether it is accepted, and when it may run.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>
#include <variant>
#include <vector>

#include "engine/placement/place.hpp"
#include "plan/reasons.hpp"
#include "simulator/hosted_cluster.hpp"
#include "simulator/master_limits.hpp"
#include "simulator/parallel_limits.hpp"
#include "simulator/statistics.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {

struct Accepted {
  QueueId leaf{};
  /// An unmanaged application asks for no master, but the limits charge it a minimum allocation.
  AskSpec master;
  int priority = 0;
};

/// Hadoop's placement of an application, in the tree as it stands.
[[nodiscard]] Placement place(const QueueTree& tree, const Application& app);

class Submissions {
 public:
  /// Both must outlive this.
  Submissions(const HostedCluster& host, const UsageMeter& usage);

  /// Ids must rise with each call. An accepted `app` must outlive this. The placement's queues must exist.
  [[nodiscard]] std::variant<Accepted, Reason> submit(AppId id, const Application& app,
                                                      const Placement& placement);
  /// Puts an accepted application in line for max-parallel-apps and the master limits.
  void enter(AppId id);
  /// The application must not be asking.
  void finish(AppId id);
  /// Whether an accepted application lacks containers. Call it when that changes.
  void set_asking(AppId id, bool asking);
  /// Call it when the tree has changed, and then follow_cluster().
  void follow_queues(const Renumbering& moved);
  /// Call it when the guarantees have been resolved again.
  void follow_cluster();
  /// Call it when the allocator has placed all that it can.
  void end_round() { ++round_; }

  /// The applications that have become free to run since the last call.
  [[nodiscard]] std::vector<AppId> take_admitted();
  [[nodiscard]] bool has_applications(QueueId leaf) const { return leaves_[index_of(leaf)].applications > 0; }
  [[nodiscard]] bool is_empty() const { return entries_.empty(); }
  /// The leaves with applications, by their oldest one.
  [[nodiscard]] std::vector<QueueId> busy_leaves() const;
  /// For an application in line that is not free to run.
  [[nodiscard]] Reason why_held(AppId id) const;

 private:
  struct Leaf {
    MasterLimits masters;
    int applications = 0;
    std::int64_t round = 0;  ///< when owes_visit() last saw it
  };
  struct Entry {
    const Application* app;
    Accepted accepted;
  };

  [[nodiscard]] std::variant<Accepted, Reason> judge(const Application& app,
                                                     const Placement& placement) const;
  [[nodiscard]] std::optional<Reason> check_room(QueueId leaf, const std::string& user) const;
  void renumber(const Renumbering& moved);
  void enter_master_limits(AppId id);
  void activate(QueueId leaf);
  [[nodiscard]] bool owes_visit(Leaf& books) const;
  void catch_up(QueueId leaf);
  void visit(QueueId leaf);
  void update_reach_down_to(QueueId queue);
  void update_reach(QueueId queue);

  const HostedCluster& host_;
  const UsageMeter& usage_;
  ParallelLimits parallel_;
  std::deque<Leaf> leaves_;       ///< by QueueId; a parent's entry stays empty
  std::vector<Resources> reach_;  ///< by QueueId: what its parent leaves it of the default partition
  std::unordered_map<AppId, Entry> entries_;
  std::vector<AppId> admitted_;
  std::int64_t round_ = 0;
};

}  // namespace capsched::sim
