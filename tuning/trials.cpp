#include "tuning/trials.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <set>
#include <thread>
#include <utility>

#include "core/input_error.hpp"
#include "engine/capacity/resolve.hpp"
#include "engine/refresh/refresh.hpp"
#include "simulator/simulation.hpp"

namespace capsched::tuning {
namespace {

/// A candidate that takes this many times the steps of the given files has strangled the cluster.
constexpr std::int64_t kMostStepsTimes = 30;
constexpr std::int64_t kStepsAlwaysAllowed = 1'000'000;
/// What setting a run up costs, in steps for each queue, node and application.
constexpr std::int64_t kStepsToSetUp = 10;

struct Strangled {};

/// Throws the exception of the first job that has one.
void run_jobs(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& job) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t at = next++; at < count; at = next++) {
      try {
        job(at);
      } catch (...) {
        failures[at] = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min<std::size_t>(threads, count)) helpers.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

std::set<std::pair<std::size_t, std::string>> places_of(const std::vector<policy::Violation>& violations) {
  std::set<std::pair<std::size_t, std::string>> places;
  for (const policy::Violation& violation : violations) {
    for (const policy::Breach& breach : violation.breaches) places.emplace(violation.rule, breach.queue);
  }
  return places;
}

}  // namespace

struct Trials::Run {
  Trial* trial = nullptr;
  Day day = 0;
  std::optional<Played> played;  ///< none if it could not be simulated
  std::int64_t steps = 0;
};

Trials::Trials(const Problem& problem, const Subjects& subjects, Cluster cluster)
    : problem_(problem),
      subjects_(subjects),
      cluster_(std::move(cluster)),
      totals_(label_totals(cluster_)),
      given_totals_(label_totals(problem.given.cluster.value())) {
  const Checked given{problem.given.tree, cluster_, resolve(problem.given.tree, totals_)};
  trials_[{}].violations = policy::judge_rules(problem.policy, given);
}

Trial Trials::review(const Settings& settings) const {
  Trial trial{.settings = settings, .is_admissible = false};
  try {
    StartUp started = problem_.start_with(settings);
    if (has_errors(started.diagnostics) ||
        has_errors(refresh(problem_.given.tree, *started.tree.configuration, totals_).diagnostics))
      return trial;
    Checked checked{std::move(started.tree), cluster_};
    // Rounding brings warnings of its own on other numbers of nodes, so those of the given cluster count.
    checked.resolution.emplace(resolve(checked.tree, given_totals_));
    if (checked.figures().findings.size() > problem_.given.figures().findings.size()) return trial;
    if (!std::ranges::equal(totals_, given_totals_, {}, &LabelTotal::total, &LabelTotal::total))
      checked.resolution.emplace(resolve(checked.tree, totals_));
    trial.violations = policy::judge_rules(problem_.policy, checked);
    trial.is_admissible = std::ranges::includes(places_of(given().violations), places_of(trial.violations));
  } catch (const InputError&) {
    return trial;
  }
  return trial;
}

bool Trials::admits(const Settings& candidate) {
  const auto known = trials_.find(candidate);
  return (known != trials_.end() ? known : trials_.emplace(candidate, review(candidate)).first)
      ->second.is_admissible;
}

void Trials::simulate(Run& run) const {
  const bool is_given = run.trial->settings.empty();
  const auto check = [&](Millis /*now*/, std::int64_t /*allocations*/) {
    if (problem_.is_stopped && problem_.is_stopped()) throw Stopped();
    run.steps += sim::kStepsPerProgress;
    if (!is_given && given_steps_ > 0 && run.steps > given_steps_ * kMostStepsTimes + kStepsAlwaysAllowed)
      throw Strangled();
  };
  check(0, 0);
  try {
    const QueueTree tree = problem_.start_with(run.trial->settings).tree;
    const sim::Outcome outcome = sim::simulate(tree, cluster_, workload_on(run.day, problem_.workload),
                                               {.until = problem_.until,
                                                .on_progress = check,
                                                .scheduler = problem_.scheduler,
                                                .seed = problem_.seed + run.day,
                                                .causes = sim::Causes::kRough});
    run.played.emplace(subjects_, outcome);
    run.steps = outcome.steps + kStepsToSetUp * (std::ssize(tree.queues) + std::ssize(cluster_.nodes) +
                                                 std::ssize(outcome.apps));
  } catch (const InputError&) {
    if (is_given) throw;
  } catch (const Strangled&) {
    run.played.reset();
  }
}

void Trials::play_all(std::vector<Run> runs) {
  run_jobs(runs.size(), problem_.threads, [&](std::size_t at) { simulate(runs[at]); });
  for (Run& run : runs) {
    work_ += run.steps;
    if (run.trial->settings.empty()) given_steps_ = std::max(given_steps_, run.steps);
    if (run.played) run.trial->days.emplace(run.day, std::move(*run.played));
    run.trial->is_admissible &= run.played.has_value();
  }
}

void Trials::plan(Trial& trial, const Days& days, std::vector<Run>& runs) {
  if (!trial.is_admissible || std::ranges::count(runs, &trial, &Run::trial) > 0) return;
  for (const Day day : days) {
    if (!trial.days.contains(day)) runs.push_back({&trial, day});
  }
}

std::vector<const Trial*> Trials::play(std::span<const Settings> candidates, const Days& days) {
  std::vector<const Trial*> results;
  std::vector<Run> runs;
  plan(trials_.at({}), days, runs);
  if (given_steps_ == 0) play_all(std::exchange(runs, {}));
  for (const Settings& candidate : candidates) {
    std::ignore = admits(candidate);
    plan(trials_.at(candidate), days, runs);
    results.push_back(&trials_.at(candidate));
  }
  play_all(std::move(runs));
  return results;
}

const Trial& Trials::play_alone(const Settings& candidate, const Days& days) {
  std::vector<Run> runs;
  std::ignore = admits(candidate);
  plan(trials_.at(candidate), days, runs);
  play_all(std::move(runs));
  return trials_.at(candidate);
}

}  // namespace capsched::tuning
