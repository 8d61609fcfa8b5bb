#include "simulator/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "config/xml/folder.hpp"
#include "core/diagnostic_list.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/refresh/stale.hpp"
#include "plan/durations.hpp"
#include "simulator/applications.hpp"
#include "simulator/hosted_cluster.hpp"
#include "simulator/preemption.hpp"
#include "simulator/queue_monitors.hpp"
#include "simulator/reload.hpp"
#include "simulator/run_findings.hpp"
#include "simulator/unmodelled.hpp"

namespace capsched::sim {
namespace {

constexpr std::int64_t kStepsPerProgress = 4096;

std::shared_ptr<const Configuration> load_for(const Event& event, const QueueTree& tree,
                                              const std::string& workload_file) try {
  return load_configuration(event.reload, tree.configuration->environment);
} catch (const InputError& error) {
  const Diagnostic& cause = error.diagnostic();
  if (cause.code != code::kCannotOpen) throw;
  throw InputError(cause.code, {workload_file, event.line},
                   fmt::format("the reload of {} fails: {}", quote(cause.where.file), cause.message),
                   "name a configuration folder or file, relative to the workload file");
}

class Simulation {
 public:
  Simulation(const QueueTree& tree, const Cluster& cluster, const Workload& workload,
             const RunOptions& options)
      : options_(options),
        host_(tree, cluster),
        apps_(host_, workload),
        preemption_(host_),
        monitors_(host_),
        events_(workload.events),
        workload_file_(workload.file) {
    for (const Event& event : events_) {
      if (event.reload.empty() || reloads_.contains(event.reload)) continue;
      reloads_[event.reload] = load_for(event, tree, workload.file);
    }
  }

  Outcome run() {
    const Millis until = options_.until.value_or(kEndOfTime);
    std::optional<Millis> next = next_time();
    if (options_.on_usage) apps_.watch_usage(options_.on_usage);
    if (next != 0) end_instant(0);
    while (next && *next <= until) {
      const Millis now = *next;
      if (next == next_event()) {
        play(now);
      } else if (next == preemption_.next_time()) {
        preempt(now);
      } else if (next == host_.allocator().next_wake_up()) {
        wake(now, false);
      } else {
        monitor_queues(now);
      }
      next = next_time();
      if (next != now) end_instant(now);
    }
    outcome_.cut_short = next.has_value();
    if (outcome_.cut_short) outcome_.end = until;
    outcome_.apps = apps_.app_outcomes();
    outcome_.queues = apps_.queue_outcomes(outcome_.end);
    outcome_.resolution = host_.resolution();
    outcome_.changed_tree = host_.changed_tree();
    outcome_.average_total = average_total();
    outcome_.overdrafts = apps_.overdrafts().describe(host_);
    outcome_.filled_the_allocator = apps_.filled_the_allocator();
    find_unmodelled(host_.tree(), unmodelled_, outcome_.diagnostics);
    append(outcome_.diagnostics, host_.left_out());
    return std::move(outcome_);
  }

 private:
  [[nodiscard]] std::optional<Millis> next_event() const {
    const std::optional<Millis> next = apps_.next_time();
    return events_.empty() ? next : std::min(events_.front().at, next.value_or(kUnlimited));
  }

  /// The run does not go on just to tidy up its queues.
  [[nodiscard]] std::optional<Millis> next_time() const {
    const std::optional<Millis> event = next_event();
    const std::optional<Millis> next =
        earlier(earlier(event, preemption_.next_time()), host_.allocator().next_wake_up());
    return event || !apps_.submissions().is_empty() ? earlier(next, monitors_.next_time()) : next;
  }

  void end_instant(Millis now) {
    apps_.report_usage(now);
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

  void monitor_queues(Millis now) {
    std::optional<QueueTree> next = monitors_.run_round(apps_.submissions().busy_leaves());
    if (!next) return;
    replace_tree(std::move(*next), now);
    play(now);
  }

  void replace_tree(QueueTree next, Millis now) {
    // Ids change with the tree.
    apps_.report_usage(now);
    find_unmodelled(host_.tree(), unmodelled_, outcome_.diagnostics);
    apps_.replace_tree(std::move(next));
  }

  void preempt(Millis now) {
    const std::vector<RunningContainer> killed = preemption_.run_round();
    apps_.lose(killed, now);
    outcome_.preemptions += std::ssize(killed);
    wake(now, !killed.empty());
  }

  /// A round or a wake-up that changes nothing is no event, and does not lengthen the run.
  void wake(Millis now, bool changed) {
    const std::int64_t started = apps_.allocate(now);
    outcome_.allocations += started;
    if (started > 0 || changed) play(now);
  }

  /// What the allocations make due at once, such as the requests of a master that starts, is played in
  /// another round of the same instant.
  void play(Millis now) {
    outcome_.end = now;
    apps_.keep_appointments(now);
    if (apply_events(now)) follow_totals(now);
    apps_.submit_due(now);
    apps_.keep_appointments(now);
    if (host_.is_draining()) follow_totals(now);
    const std::int64_t started = apps_.allocate(now);
    outcome_.allocations += started;
    preemption_.note_change(now);
    monitors_.note_change(now);
    steps_ += started + 1;
    if (steps_ < kStepsPerProgress || !options_.on_progress) return;
    steps_ = 0;
    options_.on_progress(now, outcome_.allocations);
  }

  bool apply_events(Millis now) {
    const std::size_t before = events_.size();
    for (; !events_.empty() && events_.front().at == now; events_ = events_.subspan(1)) {
      const Event& event = events_.front();
      if (!event.reload.empty()) {
        follow_totals(now);
        reload(event);
        continue;
      }
      const std::vector<RunningContainer> lost = host_.apply(event);
      apps_.lose(lost, now);
      outcome_.lost += std::ssize(lost);
      if (!options_.on_cluster_change) continue;
      options_.on_cluster_change(now, fmt::format("{} is {}, with {} lost", event.nodes, name_of(event.state),
                                                  count_of(std::ssize(lost), "container")));
    }
    return events_.size() < before;
  }

  void reload(const Event& event) {
    Result<QueueTree> next = reloaded(host_, *reloads_.at(event.reload), [this](QueueId leaf) {
      return apps_.submissions().has_applications(leaf);
    });
    if (options_.on_cluster_change)
      options_.on_cluster_change(event.at,
                                 fmt::format("{} is {}", event.reload, next ? "loaded" : "refused"));
    if (!next) return outcome_.diagnostics.push_back(reload_refused(next.error(), event, workload_file_));
    if (const std::vector<std::string> stale = stale_queues(host_.tree(), *next); !stale.empty())
      outcome_.diagnostics.push_back(stale_after_reload(stale, event, workload_file_));
    replace_tree(std::move(*next), event.at);
  }

  void follow_totals(Millis now) {
    const std::vector<LabelId> changed = host_.follow_totals();
    if (!changed.empty()) apps_.follow_cluster();
    if (!options_.on_cluster_change) return;
    for (const LabelId label : changed) {
      const auto& [name, total] = host_.resolution().labels[index_of(label)];
      options_.on_cluster_change(
          now, fmt::format("the total{} is {}", on_label(name), host_.tree().settings.types.describe(total)));
    }
  }

  const RunOptions& options_;
  HostedCluster host_;
  Applications apps_;
  Preemption preemption_;
  QueueMonitors monitors_;
  std::span<const Event> events_;  ///< those still to come
  const std::string& workload_file_;
  std::map<std::string, std::shared_ptr<const Configuration>> reloads_;  ///< by path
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
  if (!options.until && workload.timed_containers > limits::kContainersWithoutEnd) {
    throw InputError(code::kLimitExceeded, {workload.file},
                     fmt::format("the workload has {} that end, and the limit for a run with no end is {}",
                                 count_of(workload.timed_containers, "container"),
                                 with_commas(limits::kContainersWithoutEnd)),
                     "say with --until when to stop");
  }
  Outcome outcome = Simulation(tree, cluster, workload, options).run();
  for (Diagnostic& finding : run_findings(tree, workload, outcome)) {
    outcome.diagnostics.push_back(std::move(finding));
  }
  return outcome;
}

}  // namespace capsched::sim
