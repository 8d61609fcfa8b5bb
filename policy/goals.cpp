#include "policy/goals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"

#include "policy/queue_scope.hpp"
#include "simulator/clock_time.hpp"
#include "simulator/shaping/moved_queues.hpp"

namespace capsched::policy {
namespace {

using sim::kDayLength;

/// A name that a log repeats has the id after it, in brackets.
bool is_named(const sim::Application& app, const std::string& pattern) {
  const std::string suffix = fmt::format(" ({})", app.id);
  const std::size_t length = app.name.size() - (app.name.ends_with(suffix) ? suffix.size() : 0);
  return pattern.empty() || matches(pattern, std::string_view(app.name).substr(0, length)) ||
         pattern == app.name || pattern == app.id;
}

/// One that runs for ever by design has no turnaround, and one that asks for nothing has no wait.
bool has_figure(const sim::Application& app, Measure measure) {
  if (measure == Measure::kWait) return !app.requests.empty();
  const auto is_endless = [](const sim::Request& request) { return request.durations.empty(); };
  return !app.never_ends &&
         (app.requests.empty() ? app.linger.has_value() : std::ranges::none_of(app.requests, is_endless));
}

/// The first such time of day after its submission.
Millis deadline_of(const sim::Application& app, Millis time_of_day, Millis start) {
  const Millis ahead = (time_of_day - (start + app.submit) % kDayLength + kDayLength) % kDayLength;
  return app.submit + (ahead == 0 ? kDayLength : ahead);
}

/// The queues that are judged each by itself, and that hold this leaf.
std::vector<std::string> scopes_of(std::string path, const QueueScope& scope) {
  std::vector<std::string> queues;
  for (; !path.empty(); path.resize(path.find('.') == std::string::npos ? 0 : path.rfind('.'))) {
    if (scope.names(path)) queues.push_back(path);
  }
  return queues;
}

void add_targets(const Goal& goal, const Policy& policy, const QueueTree& tree, const sim::Workload& workload,
                 const std::vector<std::string>& leaves, std::vector<Target>& targets) {
  if (goal.measure == Measure::kFinish && !workload.start) {
    policy.refuse(goal.line, "finish_by is a time of day, and the workload has no \"start\"",
                  "add one to the workload, such as \"start\": \"2030-01-07T00:00:00\"");
  }
  const QueueScope scope(tree, goal.queue.empty() ? "root" : goal.queue, policy, goal.line);
  std::map<std::string, Target> by_queue;
  bool has_endless = false;
  for (std::size_t at = 0; at < workload.apps.size(); ++at) {
    const sim::Application& app = workload.apps[at];
    if (!is_named(app, goal.apps)) continue;
    for (const std::string& queue :
         goal.queue.empty() ? std::vector{std::string()} : scopes_of(leaves[at], scope)) {
      has_endless |= !has_figure(app, goal.measure);
      if (!has_figure(app, goal.measure)) continue;
      Target& target = by_queue.try_emplace(queue, Target{goal, queue}).first->second;
      target.apps.push_back(at);
      if (goal.measure == Measure::kFinish)
        target.deadlines.push_back(deadline_of(app, goal.limit, workload.start.value_or(0)));
    }
  }
  if (by_queue.empty()) {
    policy.refuse(goal.line,
                  fmt::format("this goal matches no application of the workload{}",
                              has_endless ? " that has such a time" : ""),
                  "capsched simulate --all lists them");
  }
  for (auto& [queue, target] : by_queue) targets.push_back(std::move(target));
}

struct Taken {
  double ratio = 0;
  Millis value = 0;
  std::size_t app = 0;
  bool is_done = true;
};

/// The least first.
std::vector<Taken> times_taken(const Target& target, const sim::Outcome& outcome) {
  std::vector<Taken> times;
  for (std::size_t at = 0; at < target.apps.size(); ++at) {
    const sim::AppOutcome& app = outcome.apps[target.apps[at]];
    const std::optional<Millis> time = time_of(app, target.goal.measure);
    const Millis taken = time.value_or(std::max<Millis>(outcome.end - app.submitted, 0));
    const bool is_finish = !target.deadlines.empty();
    const Millis allowed = is_finish ? target.deadlines[at] - app.submitted : target.goal.limit;
    times.push_back({static_cast<double>(taken) / static_cast<double>(std::max<Millis>(allowed, 1)),
                     is_finish ? taken - allowed : taken, target.apps[at], time.has_value()});
  }
  std::ranges::stable_sort(times, {}, &Taken::value);
  return times;
}

/// The shortest that so many percent do not exceed.
std::size_t rank_of(double percentile, std::size_t count) {
  const auto rank = static_cast<std::size_t>(std::ceil(percentile * static_cast<double>(count) / 100));
  return std::clamp<std::size_t>(rank, 1, count) - 1;
}

}  // namespace

std::string Target::subject() const {
  const std::string whose = goal.apps.empty() ? queue : goal.apps + (queue.empty() ? "" : " in " + queue);
  if (goal.measure == Measure::kFinish) return whose + ": finish";
  const std::string statistic = !goal.percentile         ? "mean"
                                : goal.percentile == 50  ? "median"
                                : goal.percentile == 100 ? "longest"
                                                         : "p" + decimal(*goal.percentile, 3);
  return fmt::format("{}: {} {}", whose, statistic, goal.measure == Measure::kWait ? "wait" : "turnaround");
}

std::vector<Target> find_targets(const Policy& policy, const QueueTree& tree, const sim::Workload& workload) {
  std::vector<Target> targets;
  if (policy.goals.empty()) return targets;
  const std::vector<std::string> leaves = sim::landing_queues(tree, workload);
  for (const Goal& goal : policy.goals) add_targets(goal, policy, tree, workload, leaves, targets);
  return targets;
}

std::vector<sim::Waited> waited_within(const sim::AppOutcome& app, Measure measure) {
  const std::optional<Millis> wait = measure == Measure::kWait ? app.wait() : std::nullopt;
  if (!wait) return app.waited;
  std::vector<sim::Waited> waited;
  for (const auto& [from, to, cause] : app.spells) {
    if (from < app.submitted + *wait) waited.push_back({cause, std::min(to, app.submitted + *wait) - from});
  }
  return waited;
}

Figure measure(const Target& target, const sim::Outcome& outcome) {
  const std::vector<Taken> times = times_taken(target, outcome);
  Figure figure{.worst = times.back().app};
  double sum = 0;
  for (const Taken& time : times) {
    sum += static_cast<double>(time.value);
    figure.ratio = std::max(figure.ratio, time.ratio);
    figure.unfinished += time.is_done ? 0 : 1;
  }
  const std::optional<double>& percentile = target.goal.percentile;
  figure.value = percentile ? times[rank_of(*percentile, times.size())].value
                            : std::llround(sum / static_cast<double>(times.size()));
  if (target.deadlines.empty())
    figure.ratio = static_cast<double>(figure.value) / static_cast<double>(target.goal.limit);
  return figure;
}

std::vector<std::size_t> deciding_apps(const Target& target, const sim::Outcome& outcome) {
  const std::vector<Taken> times = times_taken(target, outcome);
  // Those a little below the percentile would take the place of any that got better.
  constexpr double kBelow = 0.8;
  const std::optional<double>& percentile = target.goal.percentile;
  const double least = percentile ? times[rank_of(*percentile, times.size())].ratio * kBelow : 0;
  std::vector<std::size_t> apps;
  for (const Taken& time : times) {
    if (time.ratio >= least || !time.is_done) apps.push_back(time.app);
  }
  return apps;
}

std::vector<sim::Waited> waited_by(const Target& target, const sim::Outcome& outcome) {
  std::map<sim::CauseId, Millis> sums;
  for (const std::size_t app : deciding_apps(target, outcome)) {
    for (const auto& [cause, time] : waited_within(outcome.apps[app], target.goal.measure))
      sums[cause] = std::min(sums[cause] + time, kEndOfTime);
  }
  std::vector<sim::Waited> waited;
  waited.reserve(sums.size());
  for (const auto& [cause, time] : sums) waited.push_back({cause, time});
  std::ranges::stable_sort(waited, std::greater(), &sim::Waited::time);
  return waited;
}

}  // namespace capsched::policy
