#include "simulator/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "capsched/scheduler.hpp"
#include "core/diagnostic_list.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "plan/durations.hpp"
#include "plan/scheduler/state.hpp"
#include "simulator/application_masters.hpp"
#include "simulator/checked.hpp"
#include "simulator/monitor_timers.hpp"
#include "simulator/recorder.hpp"
#include "simulator/run_findings.hpp"
#include "simulator/unmodelled.hpp"

namespace capsched::sim {
namespace {

constexpr std::int64_t kStepsPerProgress = 4096;
constexpr std::size_t kAllocationsAtOnce = 4096;

/// It borrows the tree.
Scheduler scheduler_for(const QueueTree& tree, const Cluster& cluster) {
  const std::shared_ptr<const QueueTree> borrowed(std::shared_ptr<void>(), &tree);
  return checked(or_error<Scheduler>([&] {
    return Scheduler(
        std::make_unique<scheduling::State>(borrowed, cluster, SchedulerOptions{.predicts_hadoop = true}));
  }));
}

/// A host of the Scheduler, with a clock that jumps to whatever is due next.
class Simulation {
 public:
  Simulation(const QueueTree& tree, const Cluster& cluster, const Workload& workload,
             const RunOptions& options)
      : options_(options),
        given_tree_(tree),
        workload_(workload),
        events_(workload.events),
        scheduler_(scheduler_for(tree, cluster)),
        host_(scheduler_.state().host),
        recorder_(host_, options.on_usage),
        cluster_(cluster),
        finder_(cluster_),
        apps_(scheduler_, recorder_, cluster_, workload) {}

  Outcome run() {
    const Millis until = options_.until.value_or(kEndOfTime);
    std::optional<Millis> next = next_time();
    if (next != 0) end_instant(0);
    while (next && *next <= until) {
      const Millis now = *next;
      if (next == next_event()) {
        play(now);
      } else if (next == timers_.preemption.next) {
        preempt(now);
      } else if (next == scheduler_.next_wake_up()) {
        wake(now, false);
      } else {
        monitor_queues(now);
      }
      next = next_time();
      if (next != now) end_instant(now);
    }
    outcome_.cut_short = next.has_value();
    if (outcome_.cut_short) outcome_.end = until;
    sum_up();
    return std::move(outcome_);
  }

 private:
  [[nodiscard]] std::optional<Millis> next_event() const {
    const std::optional<Millis> next = apps_.next_time();
    return events_.empty() ? next : earlier(events_.front().at, next);
  }

  /// The run does not go on just to tidy up its queues.
  [[nodiscard]] std::optional<Millis> next_time() const {
    const std::optional<Millis> event = next_event();
    const std::optional<Millis> next =
        earlier(earlier(event, timers_.preemption.next), scheduler_.next_wake_up());
    if (!event && scheduler_.state().apps.is_empty()) return next;
    return earlier(next, earlier(timers_.queue_deletion.next, timers_.queue_management.next));
  }

  /// What the allocations make due at once, such as the requests of an AM that starts, is played in
  /// another round of the same instant.
  void play(Millis now) {
    outcome_.end = now;
    apps_.play_due(now);
    if (apply_events(now)) update_totals(now);
    apps_.submit_due(now);
    apps_.play_due(now);
    if (host_.is_draining()) update_totals(now);
    steps_ += allocate(now) + 1;
    timers_.note_change(host_.tree(), now);
    if (steps_ < kStepsPerProgress || !options_.on_progress) return;
    steps_ = 0;
    options_.on_progress(now, outcome_.allocations);
  }

  /// Starts all the containers that fit, and returns how many.
  std::int64_t allocate(Millis now) {
    const std::int64_t before = outcome_.allocations;
    std::span<const Allocation> allocations;
    do {
      allocations = scheduler_.allocate(now, kAllocationsAtOnce);
      for (const Allocation& allocation : allocations) apps_.start(allocation, now);
      outcome_.allocations += std::ssize(allocations);
    } while (allocations.size() >= kAllocationsAtOnce);
    recorder_.end_round();
    return outcome_.allocations - before;
  }

  /// A round or a wake-up that changes nothing is no event, and does not lengthen the run.
  void wake(Millis now, bool changed) {
    if (allocate(now) > 0 || changed) play(now);
  }

  bool apply_events(Millis now) {
    const std::size_t before = events_.size();
    for (; !events_.empty() && events_.front().at == now; events_ = events_.subspan(1)) {
      const Event& event = events_.front();
      event.reload.empty() ? change_nodes(event) : reload(event);
    }
    return events_.size() < before;
  }

  void change_nodes(const Event& event) {
    std::vector<RunningContainer> lost;
    for (const std::size_t position : finder_.find(event.nodes)) {
      Node& node = cluster_.nodes[position];
      if (node.taken_away || node.state == event.state) continue;
      node.state = event.state;
      std::ranges::move(checked(scheduler_.set_node(id_at<NodeId>(position), scheduling::spec_of(node))),
                        std::back_inserter(lost));
    }
    apps_.lose(lost, event.at);
    outcome_.lost += std::ssize(lost);
    if (!options_.on_cluster_change) return;
    options_.on_cluster_change(event.at,
                               fmt::format("{} is {}, with {} lost", event.nodes, name_of(event.state),
                                           count_of(std::ssize(lost), "container")));
  }

  void update_totals(Millis now) {
    for (const LabelId label : scheduler_.update_totals()) {
      if (!options_.on_cluster_change) return;
      const auto& [name, total] = host_.totals()[index_of(label)];
      options_.on_cluster_change(
          now, fmt::format("the total{} is {}", on_label(name), host_.tree().settings.types.describe(total)));
    }
  }

  void reload(const Event& event) {
    if (!event.configuration)
      throw InputError(code::kBadInput, {workload_.file, event.line}, "this reload has not been loaded");
    update_totals(event.at);
    const std::shared_ptr<const QueueTree> before = host_.shared_tree();
    const Result<Refreshed> refreshed =
        scheduler_.refresh(CapacityPlan::of(event.configuration, name_of(before->settings.version)));
    if (!refreshed && is_input_error(refreshed.error())) cannot_simulate(refreshed.error());
    if (options_.on_cluster_change)
      options_.on_cluster_change(event.at,
                                 fmt::format("{} is {}", event.reload, refreshed ? "loaded" : "refused"));
    if (!refreshed)
      return outcome_.diagnostics.push_back(reload_refused(refreshed.error(), event, workload_.file));
    if (!refreshed->stale_queues.empty())
      outcome_.diagnostics.push_back(stale_after_reload(refreshed->stale_queues, event, workload_.file));
    follow_queues(*before, event.at);
  }

  void follow_queues(const QueueTree& before, Millis now) {
    find_unmodelled(before, options_.scheduler, unmodelled_, outcome_.diagnostics);
    const scheduling::Renumbering moved = scheduling::renumbering(before, host_.tree());
    recorder_.follow_queues(before, moved, now);
    apps_.follow_queues(moved);
  }

  void preempt(Millis now) {
    timers_.preemption.next.reset();
    PreemptionRound round = checked(scheduler_.preempt(now));
    if (round.next) timers_.preemption.schedule(*round.next);
    std::vector<RunningContainer> killed;
    killed.reserve(round.kills.size());
    for (Victim& victim : round.kills) killed.push_back(std::move(victim.container));
    apps_.lose(killed, now);
    outcome_.preemptions += std::ssize(killed);
    wake(now, !killed.empty());
  }

  void monitor_queues(Millis now) {
    const std::shared_ptr<const QueueTree> before = host_.shared_tree();
    if (timers_.queue_management.next == now) {
      timers_.queue_management.next.reset();
      checked(scheduler_.manage_leaf_guarantees());
    } else {
      timers_.queue_deletion.next.reset();
      if (!checked(scheduler_.delete_idle_queues()).marked.empty()) timers_.queue_deletion.schedule(now + 1);
    }
    if (host_.shared_tree() == before) return;
    follow_queues(*before, now);
    play(now);
  }

  void end_instant(Millis now) {
    recorder_.report_usage(now);
    if (std::exchange(resolutions_seen_, host_.resolutions()) == host_.resolutions()) return;
    if (options_.on_limits) options_.on_limits(now, host_.tree(), host_.resolution());
    total_moments_.resize(host_.tree().settings.types.size());
    for (std::size_t type = 0; type < total_moments_.size(); ++type)
      total_moments_[type] +=
          static_cast<double>(host_.total()[type] - total_seen_[type]) * static_cast<double>(now);
    total_seen_ = host_.total();
  }

  [[nodiscard]] Resources average_total() const {
    Resources average = host_.total();
    for (std::size_t type = 0; outcome_.end > 0 && type < total_moments_.size(); ++type)
      average.set(type,
                  average[type] - std::llround(total_moments_[type] / static_cast<double>(outcome_.end)));
    return average;
  }

  void sum_up() {
    outcome_.apps.resize(workload_.apps.size());
    std::vector<std::int64_t> waiting(host_.tree().queues.size());
    for (const AppRun& app : apps_.runs()) {
      outcome_.apps[app.given - workload_.apps.data()] = outcome_of(app, apps_.asks_of(app), scheduler_);
      if (!app.id) continue;
      for (const AskRun& ask : apps_.asks_of(app)) waiting[index_of(app.leaf)] += ask.backlog.size();
    }
    recorder_.write_to(outcome_, waiting);
    outcome_.resolution = host_.resolution();
    if (&host_.tree() != &given_tree_) outcome_.changed_tree = host_.shared_tree();
    outcome_.average_total = average_total();
    find_unmodelled(host_.tree(), options_.scheduler, unmodelled_, outcome_.diagnostics);
    std::vector<Resources> in_use(cluster_.nodes.size());
    for (std::size_t node = 0; node < in_use.size(); ++node) {
      if (cluster_.nodes[node].state == NodeState::kDecommissioning)
        in_use[node] = host_.allocator().node_usage(id_at<NodeId>(node));
    }
    append(outcome_.diagnostics, describe_left_out(cluster_, host_.tree().settings.types, in_use));
  }

  const RunOptions& options_;
  const QueueTree& given_tree_;
  const Workload& workload_;
  std::span<const Event> events_;  ///< those still to come
  Scheduler scheduler_;
  const scheduling::HostedCluster& host_;  ///< the scheduler's, to read the queues and their figures from
  Recorder recorder_;
  Cluster cluster_;  ///< with the nodes' current states
  NodeFinder finder_;
  ApplicationMasters apps_;
  MonitorTimers timers_;
  Outcome outcome_;
  std::int64_t steps_ = 0;
  std::set<Key> unmodelled_;  ///< that have their warning
  std::int64_t resolutions_seen_ = 0;
  Resources total_seen_;
  std::vector<double> total_moments_;  ///< by resource, the sum of each change of the total times its time
};

}  // namespace

Outcome simulate(const QueueTree& tree, const Cluster& cluster, const Workload& workload,
                 const RunOptions& options) {
  std::int64_t timed_containers = 0;
  for (const Application& app : workload.apps) {
    for (const Request& request : app.requests)
      timed_containers += request.durations.empty() ? 0 : request.count;
  }
  if (!options.until && timed_containers > limits::kContainersWithoutEnd) {
    throw InputError(
        code::kLimitExceeded, {workload.file},
        fmt::format("the workload has {} that end, and the limit for a run with no end is {}",
                    count_of(timed_containers, "container"), with_commas(limits::kContainersWithoutEnd)),
        "say with --until when to stop");
  }
  Outcome outcome = Simulation(tree, cluster, workload, options).run();
  outcome.scheduler = options.scheduler;
  append(outcome.diagnostics, run_findings(tree, workload, outcome));
  return outcome;
}

}  // namespace capsched::sim
