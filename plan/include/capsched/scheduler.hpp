// The Capacity Scheduler for a resource manager to embed: from a submission to its containers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "capsched/capacity_plan.hpp"
#include "capsched/cluster_spec.hpp"
#include "capsched/preemption.hpp"
#include "capsched/reason.hpp"
#include "capsched/result.hpp"
#include "capsched/scheduler_types.hpp"

namespace capsched {

namespace scheduling {
struct State;
}

/// Applies all that a configuration says: placement rules, auto-creation, ACLs, application counts,
/// max-parallel-apps, AM limits, container sizes, capacities and user limits. docs/library.md is the guide.
///
/// A call that returns an error has changed nothing, except that a refused submission leaves the queue that
/// was auto-created for it. Misuse, such as an unknown id, has the code INVALID_CALL. The Scheduler does no
/// I/O and reads no clock, and the same calls give the same decisions. Use it from one thread at a time,
/// const calls included.
class Scheduler {
 public:
  /// Fails with the plan's first error if it is not accepted, or if the cluster is invalid.
  static Result<Scheduler> create(const CapacityPlan& plan, const ClusterSpec& cluster = {},
                                  const SchedulerOptions& options = {});

  Scheduler(Scheduler&&) noexcept;
  Scheduler& operator=(Scheduler&&) noexcept;
  ~Scheduler();

  // The cluster and the configuration.

  /// Adds a label, or changes whether it is exclusive.
  Result<LabelId> set_label(const LabelSpec& label);
  /// Adds or changes a node, and returns the containers that it loses by its new state. They are released,
  /// and not asked for again.
  Result<std::vector<RunningContainer>> set_node(NodeId node, const NodeSpec& spec);
  /// Forgets a node, and returns the containers that it loses.
  Result<std::vector<RunningContainer>> remove_node(NodeId node);
  /// Brings guarantees and limits up to date with the nodes, and returns the labels whose totals have
  /// changed. The calls that depend on them do this themselves, once for any number of node changes.
  std::vector<LabelId> update_totals();
  /// Does `yarn rmadmin -refreshQueues` with the files of `plan`. Applications, containers and auto-created
  /// queues stay. Fails if Hadoop would refuse it, or if a leaf with applications would go.
  Result<Refreshed> refresh(const CapacityPlan& plan);

  // Applications.

  /// Places an application, and asks for its AM's container, which allocate() grants once the limits allow.
  /// Ids count up from 0. Fails if Hadoop would reject it, with a code of capsched/reason.hpp.
  Result<AppId> submit(const AppSubmission& submission);
  /// Adds or replaces a request, and returns the size that its containers will have. Fails if Hadoop would
  /// refuse it.
  Result<Resources> request(AppId app, const ContainerRequest& request);
  /// Says how many more containers a request wants; its preferences count anew. With kMasterKey and 1, it
  /// asks for another AM once the last has ended.
  Result<void> set_count(AppId app, AskKey key, std::int64_t count);
  /// Lower it as a gang's containers finish for good: the queues keep that much room from later gangs.
  Result<void> set_gang_min(AppId app, AskKey key, std::int64_t min);
  /// Ends an application, lets pending ones take its place, and returns the containers that this releases.
  Result<std::vector<RunningContainer>> finish(AppId app);
  /// Begins a new attempt, as after the loss of its AM, and returns the containers that this releases. Every
  /// request's count is 0. The application is pending again, in its old place in line, and asks for an AM.
  Result<std::vector<RunningContainer>> restart(AppId app);

  // Containers.

  /// Allocates all that fits, or stops early once it has `enough` or somewhat more. A gang's containers come
  /// together. The result stays valid until the next allocate().
  [[nodiscard]] std::span<const Allocation> allocate(Millis now, std::size_t enough = SIZE_MAX);
  /// When to call allocate() if the host has no news before then; nothing for never.
  [[nodiscard]] std::optional<Millis> next_wake_up() const {
    const Millis time = wake_up_time();
    return time == kUnlimited ? std::nullopt : std::optional(time);
  }
  /// A container has ended, or could not be launched.
  Result<void> release(ContainerId container);
  /// As Allocator::set_stopping().
  Result<void> set_stopping(NodeId node, const Resources& stopping);
  /// Takes in a container that already runs, even over a limit. `key` is that of a request, whose count
  /// stays as it is, or kMasterKey.
  Result<ContainerId> adopt(AppId app, AskKey key, NodeId node);

  // Hadoop's monitors. The host keeps their time.

  /// A refresh can change them. Fails if one of the monitors' keys has an unusable value.
  Result<MonitorIntervals> monitor_intervals() const;
  /// One round of preemption. Call allocate() straight after it.
  Result<PreemptionRound> preempt(Millis now);
  /// The containers that allocate() has killed since the last call, as only Hadoop's lazy preemption does.
  /// They are released, and not asked for again.
  [[nodiscard]] std::vector<RunningContainer> take_preempted();
  /// One round of AutoCreatedQueueDeletionPolicy.
  Result<IdleQueues> delete_idle_queues();
  /// One round of QueueManagementDynamicEditPolicy. Returns whether a guarantee has moved.
  Result<bool> manage_leaf_guarantees();

  // How things stand.

  /// `watcher` hears of each application that becomes kPending or kActive, even within its submit(). It must
  /// not call the Scheduler.
  void watch_stages(std::function<void(AppId, AppStage)> watcher);
  Result<AppStatus> status(AppId app) const;
  /// What holds the application back or, if it is active, one reason for each request that lacks containers.
  Result<std::vector<Reason>> waiting(AppId app) const;
  /// Its running containers, in the order of their requests.
  Result<std::vector<RunningContainer>> containers(AppId app) const;
  /// By full path, or by a short name that only one queue has.
  Result<QueueStatus> queue(const std::string& name, LabelId label = kNoLabel) const;

  // For capsched's own simulator, which has a queue tree and no plan. State is not installed.

  explicit Scheduler(std::unique_ptr<scheduling::State> state);
  [[nodiscard]] const scheduling::State& state() const { return *state_; }

 private:
  /// kUnlimited for never. Returning an optional from a call would stall the processor.
  [[nodiscard]] Millis wake_up_time() const;

  std::unique_ptr<scheduling::State> state_;
};

}  // namespace capsched
