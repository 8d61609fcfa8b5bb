// How bad a candidate is, as one number. A goal that is surely missed counts 1.
#pragma once

#include <vector>

#include "tuning/trials.hpp"

namespace capsched::tuning {

struct Loss {
  std::vector<double> of_subject;
  double of_rules = 0;
  double total = 0;  ///< with what its keys cost; infinite if it is not admissible
};

/// By target. Where goals have these, a miss counts in proportion to its distance, however far. That draws a
/// search towards settings that meet all goals, where the plain loss would keep it by those that it has met.
using Weights = std::vector<double>;

/// The trial, and the given files, have been played on those days.
[[nodiscard]] Loss loss_of(const Trial& trial, const Trials& trials, const Days& days,
                           const Weights& weights = {});

/// The logarithm of how much longer the leaf's mean turnaround is, less what is harmless; at least 0.
[[nodiscard]] double harm_to(std::size_t leaf, const Trial& trial, const Trials& trials, const Days& days);

/// Whether the goal holds on day 0, and on average on the days.
[[nodiscard]] bool holds(std::size_t target, const Trial& trial, const Days& days);
/// Whether every goal does, and every rule.
[[nodiscard]] bool meets_all(const Trial& trial, const Days& days);

/// Of what `figure` takes from each day's run.
[[nodiscard]] double mean_over(const Trial& trial, const Days& days, const auto& figure) {
  double sum = 0;
  for (const Day day : days) sum += static_cast<double>(figure(trial.days.at(day)));
  return sum / static_cast<double>(days.size());
}

}  // namespace capsched::tuning
