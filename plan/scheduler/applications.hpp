// Takes each application from its submission to its end, and tells the allocator what it may have.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <vector>

#include "capsched/scheduler_types.hpp"
#include "plan/scheduler/activation.hpp"
#include "plan/scheduler/app.hpp"
#include "plan/scheduler/headroom.hpp"
#include "plan/scheduler/hosted_cluster.hpp"
#include "plan/scheduler/limit_feed.hpp"

namespace capsched::scheduling {

/// The only writer of the applications' records. Its calls are those of Scheduler, whose checks of the
/// arguments have passed. An unknown id, or input past a limit, throws InputError.
class Applications {
 public:
  /// Both must outlive this.
  Applications(HostedCluster& host, LimitFeed& limits);
  Applications(const Applications&) = delete;
  Applications& operator=(const Applications&) = delete;

  Result<AppId> submit(const AppSubmission& submission);
  Result<Resources> request(AppId id, const ContainerRequest& request);
  void set_count(AppId id, AskKey key, std::int64_t count);
  void set_gang_min(AppId id, AskKey key, std::int64_t min);
  ContainerId adopt(AppId id, AskKey key, NodeId node);
  std::vector<RunningContainer> finish(AppId id);
  std::vector<RunningContainer> restart(AppId id);
  std::span<const Allocation> allocate(Millis now, std::size_t enough);

  void watch_stages(std::function<void(AppId, AppStage)> watcher) { watcher_ = std::move(watcher); }

  /// Call it when the host's tree has been replaced.
  void follow_queues(const Renumbering& moved);
  /// Call it when the guarantees have been resolved again.
  void follow_totals();

  [[nodiscard]] const App& at(AppId id) const;
  [[nodiscard]] bool is_empty() const { return apps_.empty(); }
  /// The leaves with applications, by their oldest one.
  [[nodiscard]] std::vector<QueueId> busy_leaves() const;
  [[nodiscard]] const Activation& activation() const { return activation_; }
  [[nodiscard]] const Headroom& headroom() const { return headroom_; }

 private:
  [[nodiscard]] App& app_at(AppId id);
  [[nodiscard]] Ask& ask_at(AppId id, AskKey key);
  void add_queues(std::vector<Queue> created);
  void update_below(QueueId top);
  void set_stage(AppId id, App& app, AppStage stage);
  void follow_demand(const App& app, bool had_demand);
  void seek_admission(AppId id);
  void review_unadmitted();
  void run_activated();
  void note_count(AppId id, App& app, std::int64_t before, std::int64_t after);
  void update_minimum(AppId id, const Ask& ask);
  void send_blacklist(AppId id, App& app);
  void confirm(std::span<const Proposal> proposals);
  /// Returns whether the application now wants nothing.
  bool follow_confirmed(const Proposal& proposal);
  [[nodiscard]] Resources on_default_partition(const Proposal& proposal) const;

  HostedCluster& host_;
  LimitFeed& limits_;
  AppTable apps_;
  std::size_t accepted_ = 0;  ///< ever
  std::set<AppId> unadmitted_;
  bool admission_eased_ = false;  ///< whether a minimum or a limit has changed since their last review
  std::uint64_t admissions_seen_ = 0;
  Headroom headroom_;
  Activation activation_;
  std::vector<Allocation> allocations_;  ///< of the last allocate()
  std::function<void(AppId, AppStage)> watcher_;
};

}  // namespace capsched::scheduling
