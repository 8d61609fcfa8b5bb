#include "tuning/loss.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace capsched::tuning {
namespace {

// Times are compared as logarithms, so 0.05 is about 5%.

/// How far a figure moves from day to day, at the least.
constexpr double kLeastSpread = 0.05;
/// For each factor of e by which a goal is missed, so that getting nearer counts.
constexpr double kPerDistance = 0.4;
/// With weights: for each kLeastSpread by which it is missed.
constexpr double kPerSpread = 0.4;
constexpr double kMissedOnTheGivenDay = 0.25;
constexpr double kPerBrokenRule = 10'000;

/// A leaf's turnaround may grow by this much, and by some heartbeats, before it counts as harm.
constexpr double kHarmless = 0.05;
constexpr double kSomeHeartbeats = 10'000;
constexpr double kPerHarm = 0.15;
constexpr double kPerHarmWithinItsGoal = 0.02;
/// Without goals nothing justifies harm.
constexpr double kPerHarmWithoutGoals = 10;
/// More than any number of goals: no application may be lost.
constexpr double kForLostApplications = 1'000;

constexpr double kPerKey = 0.015;
constexpr double kPerKeyWithoutGoals = 0.02;
/// Turning preemption on concerns every user, so it counts as this many keys.
constexpr double kKeysForPreemption = 4;

/// About the chance that it is missed on another day.
double goal_loss(std::size_t target, const Trial& trial, const Days& days, const Weights& weights) {
  const auto log_ratio = [&](const Played& day) { return std::log(std::max(day.goals[target].ratio, 1e-3)); };
  const double mean = mean_over(trial, days, log_ratio);
  const double variance =
      mean_over(trial, days, [&](const Played& day) { return std::pow(log_ratio(day) - mean, 2); });
  const double spread = std::sqrt(kLeastSpread * kLeastSpread + variance);
  const double unfinished =
      mean_over(trial, days, [&](const Played& day) { return std::log1p(day.goals[target].unfinished); });
  if (!weights.empty()) {
    const double spreads = mean / kLeastSpread;
    return unfinished +
           weights[target] * kPerSpread * (std::max(spreads, 0.0) + std::log1p(std::exp(-std::abs(spreads))));
  }
  const bool is_missed_today = days.front() == 0 && !trial.days.at(0).goals[target].is_met();
  return std::erfc(-mean / spread / std::numbers::sqrt2) / 2 + kPerDistance * std::max(mean, 0.0) +
         (is_missed_today ? kMissedOnTheGivenDay : 0) + unfinished;
}

double leaf_loss(std::size_t leaf, const Trial& trial, const Trials& trials, const Days& days) {
  const auto growth = [&](const auto& figure) {
    return mean_over(trial, days, figure) - mean_over(trials.given(), days, figure);
  };
  const double harm = harm_to(leaf, trial, trials, days);
  const double smaller = -growth([&](const Played& day) { return std::log1p(day.leaves[leaf].held); });
  const double lost = growth([&](const Played& day) { return day.leaves[leaf].unfinished; });
  const Subjects& subjects = trials.subjects();
  const double weight = subjects.targets.empty()         ? kPerHarmWithoutGoals
                        : subjects.leaves[leaf].has_goal ? kPerHarmWithinItsGoal
                                                         : kPerHarm;
  // A run that is stopped leaves some unfinished by chance.
  if (trials.problem().until)
    return weight * std::max(harm, lost / static_cast<double>(subjects.leaves[leaf].apps.size()));
  const bool is_starved = lost == 0 && smaller > kHarmless;
  return weight * harm + (lost > 0 ? kForLostApplications : 0) +
         (is_starved ? kForLostApplications * smaller : 0);
}

double rule_loss(const Trial& trial) {
  double loss = 0;
  for (const policy::Violation& violation : trial.violations) {
    for (const policy::Breach& breach : violation.breaches)
      loss += kPerBrokenRule * (1 + std::abs(std::log(std::max(breach.growth, 1e-3))));
  }
  return loss;
}

}  // namespace

double harm_to(std::size_t leaf, const Trial& trial, const Trials& trials, const Days& days) {
  const auto time_under = [&](const Trial& each) {
    return mean_over(each, days, [&](const Played& day) { return day.leaves[leaf].turnaround; }) +
           kSomeHeartbeats;
  };
  return std::max(std::log(time_under(trial) / time_under(trials.given())) - kHarmless, 0.0);
}

Loss loss_of(const Trial& trial, const Trials& trials, const Days& days, const Weights& weights) {
  const Subjects& subjects = trials.subjects();
  Loss loss{std::vector<double>(subjects.size()), rule_loss(trial), std::numeric_limits<double>::infinity()};
  if (!trial.is_admissible) return loss;
  const std::size_t goals = subjects.targets.size();
  const double keys =
      static_cast<double>(trial.settings.size()) +
      (trial.settings.contains(std::string(name_of(Key::kMonitorsEnabled))) ? kKeysForPreemption - 1 : 0);
  loss.total = loss.of_rules + keys * (goals > 0 ? kPerKey : kPerKeyWithoutGoals);
  const double given_waiting =
      mean_over(trials.given(), days, [](const Played& day) { return day.waited; }) + kSomeHeartbeats;
  for (std::size_t at = 0; at < subjects.size(); ++at) {
    double& part = loss.of_subject[at] =
        at < goals ? goal_loss(at, trial, days, weights) : leaf_loss(at - goals, trial, trials, days);
    if (goals == 0)
      part +=
          mean_over(trial, days, [&](const Played& day) { return day.leaves[at].waited; }) / given_waiting;
    loss.total += part;
  }
  return loss;
}

bool holds(std::size_t target, const Trial& trial, const Days& days) {
  return trial.days.at(0).goals[target].is_met() &&
         mean_over(trial, days, [&](const Played& day) { return day.goals[target].ratio; }) <= 1 &&
         mean_over(trial, days, [&](const Played& day) { return day.goals[target].unfinished; }) == 0;
}

bool meets_all(const Trial& trial, const Days& days) {
  if (!trial.is_admissible || !trial.violations.empty()) return false;
  for (std::size_t target = 0; target < trial.days.at(0).goals.size(); ++target) {
    if (!holds(target, trial, days)) return false;
  }
  return true;
}

}  // namespace capsched::tuning
