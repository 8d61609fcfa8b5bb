// The entry points: they check the host's arguments, keep the totals current, and turn exceptions into
// errors.
#include "capsched/scheduler.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "core/diagnostic_list.hpp"
#include "core/drift.hpp"
#include "core/text.hpp"
#include "engine/placement/creation.hpp"
#include "engine/refresh/stale.hpp"
#include "engine/start_up/start_up.hpp"
#include "plan/errors.hpp"
#include "plan/host_input.hpp"
#include "plan/preemption_keys.hpp"
#include "plan/scheduler/monitors.hpp"
#include "plan/scheduler/reload.hpp"
#include "plan/scheduler/state.hpp"
#include "plan/scheduler/why_waiting.hpp"

namespace capsched {
namespace {

using scheduling::State;

void check_count(std::int64_t count, std::string_view what) {
  if (count < 0) throw_input_error(misuse(fmt::format("{} is {}; it cannot be negative", what, count)));
}

void check_request(const ContainerRequest& request, const QueueTree& tree) {
  if (request.key == kMasterKey) throw_input_error(misuse("kMasterKey is the AM's, which submit() asks for"));
  check_amounts(request.size, tree.settings.types.size(), "the size of a request");
  check_count(request.count, "a request's count");
  if (request.gang) check_count(request.gang->min, "a gang's minimum");
}

bool has_drifted_far(const scheduling::HostedCluster& host) {
  for (std::size_t label = 0; label < host.totals().size(); ++label) {
    const Resources& followed = host.totals()[label].total;
    const Resources now = host.allocator().label_total(id_at<LabelId>(label));
    for (std::size_t type = 0; type < now.size(); ++type) {
      if (!is_slight_drift(now[type] - followed[type], followed[type])) return true;
    }
  }
  return false;
}

/// New totals cost time for each queue with demand. Where those are many, slight changes are left to add up.
bool must_follow_draining(const State& state) {
  constexpr std::size_t kFewQueues = 100;
  return state.host.is_draining() &&
         (state.limits.in_demand().size() <= kFewQueues || has_drifted_far(state.host));
}

std::vector<LabelId> follow_totals(State& state) {
  if (!state.host.nodes_changed() && !must_follow_draining(state)) return {};
  std::vector<LabelId> changed = state.host.follow_totals();
  if (!changed.empty()) state.apps.follow_totals();
  return changed;
}

/// Leaves out what only the ends of containers on decommissioning nodes have done to the totals: following
/// each of those would resolve the guarantees again and again between two allocations.
State& with_current_nodes(State& state) {
  if (state.host.nodes_changed()) follow_totals(state);
  return state;
}

State& with_current_limits(State& state) {
  with_current_nodes(state).limits.tell_in_demand();
  return state;
}

void replace_tree(State& state, QueueTree next) {
  const scheduling::Renumbering moved = scheduling::renumbering(state.host.tree(), next);
  state.host.replace_tree(std::move(next));
  state.apps.follow_queues(moved);
}

}  // namespace

Scheduler::Scheduler(std::unique_ptr<State> state) : state_(std::move(state)) {}
Scheduler::Scheduler(Scheduler&&) noexcept = default;
Scheduler& Scheduler::operator=(Scheduler&&) noexcept = default;
Scheduler::~Scheduler() = default;

Result<Scheduler> Scheduler::create(const CapacityPlan& plan, const ClusterSpec& cluster,
                                    const SchedulerOptions& options) {
  if (!plan.accepted()) return first_error(plan.diagnostics());
  const auto kept = std::make_shared<CapacityPlan>(plan);
  return or_error<Scheduler>([&] {
    return Scheduler(std::make_unique<State>(std::shared_ptr<const QueueTree>(kept, &kept->started().tree),
                                             cluster_of(cluster, plan.resource_types().size()), options));
  });
}

Result<LabelId> Scheduler::set_label(const LabelSpec& label) {
  return or_error<LabelId>([&] { return state_->host.set_label(label.name, label.exclusive); });
}

Result<std::vector<RunningContainer>> Scheduler::set_node(NodeId node, const NodeSpec& spec) {
  return or_error<std::vector<RunningContainer>>([&] { return state_->host.set_node(node, spec); });
}

Result<std::vector<RunningContainer>> Scheduler::remove_node(NodeId node) {
  return or_error<std::vector<RunningContainer>>([&] { return state_->host.remove_node(node); });
}

std::vector<LabelId> Scheduler::update_totals() { return follow_totals(*state_); }

Result<Refreshed> Scheduler::refresh(const CapacityPlan& plan) {
  const Configuration* files = plan.started().tree.configuration.get();
  if (files == nullptr) return first_error(plan.diagnostics());
  return or_error<Refreshed>([&]() -> Result<Refreshed> {
    const scheduling::HostedCluster& host = with_current_nodes(*state_).host;
    Result<QueueTree> next =
        scheduling::reloaded(host.tree(), *files, host.totals(), state_->apps.busy_leaves());
    if (!next) return next.error();
    Refreshed refreshed{stale_queues(host.tree(), *next)};
    replace_tree(*state_, std::move(*next));
    return refreshed;
  });
}

Result<AppId> Scheduler::submit(const AppSubmission& submission) {
  return or_error<AppId>([&] {
    const QueueTree& tree = state_->host.tree();
    if (submission.am) check_amounts(*submission.am, tree.settings.types.size(), "the size of the AM");
    std::set<AskKey, scheduling::AskOrder> keys;
    for (const ContainerRequest& gang : submission.gangs) {
      check_request(gang, tree);
      if (!gang.gang || !keys.insert(gang.key).second)
        throw_input_error(misuse("each of a submission's gangs needs a `gang`, and a key of its own"));
    }
    return with_current_nodes(*state_).apps.submit(submission);
  });
}

Result<Resources> Scheduler::request(AppId app, const ContainerRequest& request) {
  return or_error<Resources>([&] {
    check_request(request, state_->host.tree());
    return state_->apps.request(app, request);
  });
}

Result<void> Scheduler::set_count(AppId app, AskKey key, std::int64_t count) {
  return or_error<void>([&] { state_->apps.set_count(app, key, count); });
}

Result<void> Scheduler::set_gang_min(AppId app, AskKey key, std::int64_t min) {
  return or_error<void>([&] {
    check_count(min, "a gang's minimum");
    state_->apps.set_gang_min(app, key, min);
  });
}

Result<std::vector<RunningContainer>> Scheduler::finish(AppId app) {
  return or_error<std::vector<RunningContainer>>(
      [&] { return with_current_nodes(*state_).apps.finish(app); });
}

Result<std::vector<RunningContainer>> Scheduler::restart(AppId app) {
  return or_error<std::vector<RunningContainer>>(
      [&] { return with_current_nodes(*state_).apps.restart(app); });
}

// The simulator's loop inlines all that it calls. Under link-time optimisation, this keeps the scheduler out.
[[gnu::noinline]] std::span<const Allocation> Scheduler::allocate(Millis now, std::size_t enough) {
  // The placements that preemption has made room for start under the limits that it planned with.
  if (std::exchange(state_->has_just_preempted, false)) {
    with_current_nodes(*state_);
  } else if (state_->host.nodes_changed() || state_->host.is_draining()) {
    follow_totals(*state_);
  }
  return state_->apps.allocate(now, enough);
}

Millis Scheduler::wake_up_time() const {
  state_->limits.tell_in_demand();
  return state_->host.allocator().next_wake_up().value_or(kUnlimited);
}

Result<void> Scheduler::release(ContainerId container) { return state_->host.allocator().release(container); }

Result<void> Scheduler::set_stopping(NodeId node, const Resources& stopping) {
  return state_->host.allocator().set_stopping(node, stopping);
}

Result<ContainerId> Scheduler::adopt(AppId app, AskKey key, NodeId node) {
  return or_error<ContainerId>([&] { return state_->apps.adopt(app, key, node); });
}

Result<MonitorIntervals> Scheduler::monitor_intervals() const {
  return or_error<MonitorIntervals>([&] {
    const QueueTree& tree = state_->host.tree();
    const std::optional<PlannedPreemption> preemption = read_preemption(tree);
    return MonitorIntervals{preemption ? std::optional(preemption->interval) : std::nullopt,
                            scheduling::queue_deletion_interval(tree),
                            scheduling::queue_management_interval(tree)};
  });
}

Result<PreemptionRound> Scheduler::preempt(Millis now) {
  return or_error<PreemptionRound>([&] {
    follow_totals(*state_);
    state_->limits.tell_all();
    PreemptionRound round = state_->preemption.run_round(state_->host, now);
    state_->has_just_preempted = true;
    return round;
  });
}

std::vector<RunningContainer> Scheduler::take_preempted() {
  return state_->host.allocator().take_preempted();
}

Result<IdleQueues> Scheduler::delete_idle_queues() {
  return or_error<IdleQueues>([&] {
    const QueueTree& tree = with_current_nodes(*state_).host.tree();
    IdleQueues idle = scheduling::find_idle_queues(tree, state_->apps.busy_leaves(), state_->idle_queues);
    std::set<QueueId> gone;
    for (const std::string& path : idle.deleted) gone.insert(tree.by_path.at(path));
    if (!gone.empty()) replace_tree(*state_, without_queues(tree, gone));
    return state_->idle_queues = std::move(idle);
  });
}

Result<bool> Scheduler::manage_leaf_guarantees() {
  return or_error<bool>([&] {
    const QueueTree& tree = with_current_nodes(*state_).host.tree();
    std::optional<QueueTree> next = scheduling::with_managed_guarantees(tree, state_->apps.busy_leaves());
    if (next) replace_tree(*state_, std::move(*next));
    return next.has_value();
  });
}

void Scheduler::watch_stages(std::function<void(AppId, AppStage)> watcher) {
  state_->apps.watch_stages(std::move(watcher));
}

Result<AppStatus> Scheduler::status(AppId app) const {
  return or_error<AppStatus>([&] {
    const scheduling::App& found = with_current_nodes(*state_).apps.at(app);
    return AppStatus{found.stage, state_->host.tree()[found.spec.queue].path, found.spec.priority,
                     found.am_size, found.lifetime_seconds};
  });
}

Result<std::vector<Reason>> Scheduler::waiting(AppId app) const {
  return or_error<std::vector<Reason>>([&] { return why_waiting(with_current_limits(*state_), app); });
}

Result<std::vector<RunningContainer>> Scheduler::containers(AppId app) const {
  return state_->host.allocator().containers(app);
}

Result<QueueStatus> Scheduler::queue(const std::string& name, LabelId label) const {
  const scheduling::HostedCluster& host = with_current_nodes(*state_).host;
  const std::optional<QueueId> id = host.tree().find(name);
  if (!id) return misuse(fmt::format("{} names no queue, or more than one", quote(name)));
  if (index_of(label) >= host.totals().size())
    return misuse(fmt::format("there is no label {}", index_of(label)));
  const Partition& figures = host.figures(*id, label);
  QueueStatus status{figures.min, figures.max, host.allocator().queue_usage(*id, label)};
  if (host.tree()[*id].is_leaf()) {
    const scheduling::AmLimits& limits = state_->apps.activation().am_limits_of(*id);
    status.am_used = limits.used(label);
    status.am_limit = limits.limit_on(label).of_queue(state_->apps.headroom().of(*id), host.total());
  }
  return status;
}

}  // namespace capsched
