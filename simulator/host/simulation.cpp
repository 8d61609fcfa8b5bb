#include "simulator/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "capsched/scheduler.hpp"
#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "plan/durations.hpp"
#include "plan/monitor_reader.hpp"
#include "plan/scheduler/state.hpp"
#include "plan/tables.hpp"
#include "simulator/checked.hpp"
#include "simulator/host/app_outcome.hpp"
#include "simulator/host/clients.hpp"
#include "simulator/host/monitor_timers.hpp"
#include "simulator/host/recorder.hpp"
#include "simulator/host/stall_watch.hpp"
#include "simulator/host/workload_size.hpp"
#include "simulator/run_findings.hpp"
#include "simulator/unmodelled.hpp"

namespace capsched::sim {
namespace {

constexpr std::size_t kAllocationsAtOnce = 4096;

/// It borrows the tree.
Scheduler scheduler_for(const QueueTree& tree, const Cluster& cluster, const NodeManagers& nodes,
                        SchedulerKind kind) {
  const std::shared_ptr<const QueueTree> borrowed(std::shared_ptr<void>(), &tree);
  const SchedulerOptions options{.predicts_hadoop = kind == SchedulerKind::kStock};
  return checked(or_error<Scheduler>([&] {
    return Scheduler(std::make_unique<scheduling::State>(borrowed, cluster, options, nodes.phases()));
  }));
}

bool restarts_ams(const QueueTree& tree) {
  return MonitorReader(tree).site().integer(Key::kAmMaxAttempts) > 1;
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
        cluster_(cluster),
        finder_(cluster_),
        phases_(options.seed),
        timers_(tree, phases_),
        nodes_(cluster, locality_delay_in(tree).heartbeat,
               options.seed == 0 && std::ranges::all_of(workload.apps, &Application::is_endless) ? nullptr
                                                                                                 : &phases_),
        scheduler_(scheduler_for(tree, cluster, nodes_, options.scheduler)),
        host_(scheduler_.state().host),
        cleanup_(scheduler_, nodes_),
        recorder_(host_, options.on_usage),
        ledger_(scheduler_, cluster_, workload, options,
                [this](AppId app, AskKey key) { return table_.ask_of(app, key).size->resources(); }),
        pending_(host_, options.on_pending),
        table_(workload),
        ams_(parts(), restarts_ams(tree)),
        clients_(parts(), ams_, cluster_, workload, phases_),
        stall_(table_) {}

  Outcome run() {
    const Millis until = options_.until.value_or(kEndOfTime);
    Millis next = next_time();
    if (next != 0) end_instant(0, next);
    while (next <= until && !stall_.has_stalled()) {
      const Millis now = next;
      play(now);
      next = next_time();
      if (next != now) end_instant(now, next);
    }
    if (!stall_.has_stalled()) {
      outcome_.cut_short = next != kForever;
      if (outcome_.cut_short) outcome_.end = until;
    } else if (outcome_.end > stall_.since() + (last_round_ - stall_.since()) / 2) {
      // Otherwise only reservations come and go, and the containers have settled.
      outcome_.cut_short = true;
      outcome_.diagnostics.push_back(never_settles(stall_.since(), outcome_.end, workload_.file));
    }
    sum_up();
    return std::move(outcome_);
  }

 private:
  [[nodiscard]] RunParts parts() {
    return {scheduler_, host_, table_, nodes_, cleanup_, recorder_, ledger_, pending_};
  }

  /// Of the next submission, event, or end of a lifetime.
  [[nodiscard]] Millis next_news() {
    return std::min(events_.empty() ? kForever : events_.front().at, clients_.next_time());
  }

  /// The run does not go on just to tidy up its queues.
  [[nodiscard, gnu::always_inline, gnu::flatten]] Millis next_time() {
    const Millis event = std::min(next_news(), std::min(nodes_.next_time(), ams_.next_time()));
    wake_up_ = scheduler_.next_wake_up().value_or(kForever);
    const Millis next = std::min({event, timers_.preemption.next, wake_up_, cleanup_.next_time()});
    if (event == kForever && scheduler_.state().apps.is_empty()) return next;
    return std::min(next, timers_.next_of_queues());
  }

  /// Plays one millisecond in the order of tests/oracle/play. One in which nothing changes does not lengthen
  /// the run.
  [[gnu::flatten]] void play(Millis now) {
    const std::int64_t allocations = outcome_.allocations;
    const std::int64_t preemptions = outcome_.preemptions;
    bool changed = !events_.empty() && events_.front().at == now;
    if (changed) apply_events(now);
    if (clients_.next_time() == now) {
      clients_.play_due(now);
      changed = true;
    }
    news_ += changed ? 1 : 0;
    if (timers_.next_of_queues() == now) changed |= monitor_queues(now);
    if (timers_.preemption.next == now) preempt(now);
    while (const Container* exited = nodes_.take_exited(now)) {
      host_.allocator().expect_release(nodes_.prefetch_next());
      ams_.release_exited(*exited, now);
      changed = true;
    }
    // The plugin's engine has no part in a heartbeat, so it finds the attempts of these AMs gone.
    if (options_.scheduler != SchedulerKind::kStock) ams_.remove_exited(now);
    const bool has_more_room = cleanup_.next_time() <= now;
    if (has_more_room) {
      cleanup_.play_due(now);
      timers_.note_change(host_.tree(), now);
    }
    // Under stock even an idle heartbeat must pass now, or it would serve what AMs ask for just after it.
    if (changed || has_more_room || wake_up_ == now || last_round_ == now ||
        options_.scheduler == SchedulerKind::kStock)
      allocate(now);
    while (ams_.play_due(now)) {
      allocate(now);
      changed = true;
    }
    changed |= outcome_.allocations > allocations || outcome_.preemptions > preemptions;
    if (changed) outcome_.end = now;
    if (changed || wake_up_ == now) timers_.note_change(host_.tree(), now);
    outcome_.steps += outcome_.allocations - allocations + 1;
    if (outcome_.steps < next_progress_ || !options_.on_progress) return;
    next_progress_ = outcome_.steps + kStepsPerProgress;
    options_.on_progress(now, outcome_.allocations);
  }

  [[gnu::noinline, gnu::flatten]] void allocate(Millis now) {
    if (host_.is_draining() && last_round_ != now) update_totals(now);
    bool has_more = true;
    while (has_more) {
      const std::span<const Allocation> allocations = scheduler_.allocate(now, kAllocationsAtOnce);
      for (const Allocation& allocation : allocations) ams_.grant(allocation, now);
      outcome_.allocations += std::ssize(allocations);
      has_more = allocations.size() >= kAllocationsAtOnce;
      if (options_.scheduler != SchedulerKind::kStock) continue;
      const std::vector<RunningContainer> killed = scheduler_.take_preempted();
      has_more |= !killed.empty();
      if (!killed.empty()) outcome_.preemptions += ams_.lose(killed, true, now);
    }
    recorder_.end_round();
  }

  [[gnu::noinline]] void apply_events(Millis now) {
    for (; !events_.empty() && events_.front().at == now; events_ = events_.subspan(1)) {
      const Event& event = events_.front();
      event.reload.empty() ? change_nodes(event) : reload(event);
    }
    update_totals(now);
  }

  void change_nodes(const Event& event) {
    std::vector<RunningContainer> on_nodes;
    for (const std::size_t position : finder_.find(event.nodes)) {
      Node& node = cluster_.nodes[position];
      if (node.taken_away || node.state == event.state) continue;
      node.state = event.state;
      const auto id = id_at<NodeId>(position);
      NodeSpec spec = scheduling::spec_of(node);
      spec.heartbeat_offset = nodes_.heartbeats_of(id).phase;
      std::ranges::move(checked(scheduler_.set_node(id, spec)), std::back_inserter(on_nodes));
      nodes_.set_state(id, node.state, event.at);
    }
    const std::int64_t lost = ams_.lose(on_nodes, false, event.at);
    outcome_.lost += lost;
    if (!options_.on_cluster_change) return;
    options_.on_cluster_change(event.at, fmt::format("{} is {}, with {} lost", event.nodes,
                                                     name_of(event.state), count_of(lost, "container")));
  }

  [[gnu::noinline]] void update_totals(Millis now) {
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
    pending_.report(before, now);
    table_.follow_queues(moved);
  }

  [[gnu::noinline]] void preempt(Millis now) {
    if (host_.is_draining()) update_totals(now);
    last_round_ = now;
    outcome_.steps += std::ssize(host_.tree().queues);
    timers_.preemption.next = kForever;
    PreemptionRound round = checked(scheduler_.preempt(now));
    ledger_.note_round(round);
    if (round.next) timers_.preemption.schedule(std::max(*round.next, now + 1));
    std::vector<RunningContainer> killed;
    killed.reserve(round.kills.size());
    for (Victim& victim : round.kills) killed.push_back(std::move(victim.container));
    outcome_.preemptions += ams_.lose(killed, true, now);
    if (!options_.until) stall_.note_round(news_ + ams_.progress(), next_news() != kForever, now);
  }

  /// Returns whether the queues have changed.
  [[gnu::noinline]] bool monitor_queues(Millis now) {
    bool changed = false;
    while (timers_.next_of_queues() == now) {
      const std::shared_ptr<const QueueTree> before = host_.shared_tree();
      if (timers_.queue_management.next == now) {
        timers_.queue_management.next = kForever;
        checked(scheduler_.manage_leaf_guarantees());
      } else {
        timers_.queue_deletion.next = kForever;
        if (!checked(scheduler_.delete_idle_queues()).marked.empty())
          timers_.queue_deletion.schedule(now + 1);
      }
      if (host_.shared_tree() == before) continue;
      follow_queues(*before, now);
      changed = true;
    }
    return changed;
  }

  [[gnu::always_inline, gnu::flatten]] void end_instant(Millis now, Millis next) {
    ledger_.end_instant(now, next);
    recorder_.report_usage(now);
    pending_.report(host_.tree(), now);
    if (resolutions_seen_ != host_.resolutions()) follow_limits(now);
  }

  [[gnu::noinline]] void follow_limits(Millis now) {
    resolutions_seen_ = host_.resolutions();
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
    for (const AppRun& app : table_.apps()) {
      outcome_.apps[app.given - workload_.apps.data()] =
          outcome_of(app, table_.asks_of(app), scheduler_, ledger_);
      if (!app.id) continue;
      for (const AskRun& ask : table_.asks_of(app)) waiting[index_of(ask.leaf)] += ask.backlog.size();
    }
    recorder_.write_to(outcome_, waiting);
    outcome_.resolution = host_.resolution();
    if (&host_.tree() != &given_tree_) outcome_.changed_tree = host_.shared_tree();
    outcome_.average_total = average_total();
    find_unmodelled(host_.tree(), options_.scheduler, unmodelled_, outcome_.diagnostics);
    note_unmodelled_release(host_.tree(), options_.scheduler, outcome_.diagnostics);
    std::vector<Resources> in_use(cluster_.nodes.size());
    for (std::size_t node = 0; node < in_use.size(); ++node) {
      if (cluster_.nodes[node].state == NodeState::kDecommissioning)
        in_use[node] = host_.allocator().node_usage(id_at<NodeId>(node));
    }
    append(outcome_.diagnostics, describe_left_out(cluster_, host_.tree().settings.types, in_use));
    outcome_.scheduler = options_.scheduler;
    ledger_.write_to(outcome_);
  }

  const RunOptions& options_;
  const QueueTree& given_tree_;
  const Workload& workload_;
  std::span<const Event> events_;  ///< those still to come
  Cluster cluster_;                ///< with the nodes' current states
  NodeFinder finder_;
  // The monitor draws its phase first, then the nodes, then each application.
  Phases phases_;
  MonitorTimers timers_;
  NodeManagers nodes_;
  Scheduler scheduler_;
  const scheduling::HostedCluster& host_;  ///< the scheduler's, to read the queues and their figures from
  ContainerCleanup cleanup_;
  Recorder recorder_;
  WaitLedger ledger_;
  PendingMeter pending_;
  AppTable table_;
  ApplicationMasters ams_;
  Clients clients_;
  StallWatch stall_;
  Millis wake_up_ = kForever;  ///< the scheduler's, as of the end of the last instant
  Millis last_round_ = -1;     ///< of preemption
  std::int64_t news_ = 0;      ///< the instants with a submission, an event or the end of a lifetime
  Outcome outcome_;
  std::int64_t next_progress_ = kStepsPerProgress;
  std::set<Key> unmodelled_;  ///< that have their warning
  std::int64_t resolutions_seen_ = 0;
  Resources total_seen_;
  std::vector<double> total_moments_;  ///< by resource, the sum of each change of the total times its time
};

}  // namespace

Outcome simulate(const QueueTree& tree, const Cluster& cluster, const Workload& workload,
                 const RunOptions& options) {
  check_size(workload, options.until.has_value());
  Outcome outcome = Simulation(tree, cluster, workload, options).run();
  append(outcome.diagnostics, run_findings(tree, workload, outcome));
  return outcome;
}

}  // namespace capsched::sim
