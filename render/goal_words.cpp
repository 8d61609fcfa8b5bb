#include "render/goal_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "render/waiting_words.hpp"
#include "simulator/clock_time.hpp"

namespace capsched::render {
namespace {

/// "all 3 rules hold", "1 of 3 rules is broken".
std::string tally(std::size_t all, std::size_t failed, std::string_view noun, std::string_view good,
                  std::string_view bad) {
  const std::string counted = count_of(static_cast<std::int64_t>(all), noun);
  if (failed == 0)
    return all == 1 ? fmt::format("its {} is {}", noun, good) : fmt::format("all {} are {}", counted, good);
  return all == 1 ? fmt::format("its {} is {}", noun, bad)
                  : fmt::format("{} of {} {} {}", failed, counted, failed == 1 ? "is" : "are", bad);
}

}  // namespace

std::string describe_value(const policy::Goal& goal, Millis value) {
  if (goal.measure != policy::Measure::kFinish) return describe_span(value);
  if (std::abs(value) >= sim::kDayLength / 2)
    return describe_span(std::abs(value)) + (value > 0 ? " late" : " early");
  constexpr Millis kWholeMinute = 60'000;
  const Millis time = goal.limit + value + sim::kDayLength;
  // Rounded up, so that one that is late never looks in time.
  return sim::format_time_of_day((time + kWholeMinute - 1) / kWholeMinute * kWholeMinute);
}

std::string describe_figure(const policy::Goal& goal, const policy::Figure& figure) {
  return figure.unfinished > 0 ? "never" : describe_value(goal, figure.value);
}

std::string describe_limit(const policy::Goal& goal) {
  return goal.measure == policy::Measure::kFinish ? goal.describe_limit() : describe_span(goal.limit);
}

std::string policy_line(const commands::Verdict& verdict) {
  if (!verdict.policy) return "";
  const commands::PolicyReport& report = *verdict.policy;
  std::vector<std::string> parts;
  if (report.rules > 0) parts.push_back(tally(report.rules, report.broken_rules, "rule", "kept", "broken"));
  const auto missed = std::ranges::count_if(
      report.goals, [](const commands::JudgedGoal& goal) { return !goal.figure.is_met(); });
  if (!report.goals.empty())
    parts.push_back(tally(report.goals.size(), static_cast<std::size_t>(missed), "goal", "met", "missed"));
  if (report.unjudged_goals > 0) parts.emplace_back("goals are not judged without a workload");
  return parts.empty() ? "" : fmt::format("Policy {}: {}.", report.file, fmt::join(parts, "; "));
}

std::string describe_benefit(const tuning::Benefit& benefit, const commands::Tuned& tuned) {
  using Kind = tuning::Benefit::Kind;
  const Millis with = work_time(benefit.with);
  const Millis without = work_time(benefit.without);
  switch (benefit.kind) {
    case Kind::kUnknown:
      return "";
    case Kind::kNeeded:
      return "the other changes need it";
    case Kind::kRule:
      return fmt::format("keeps the rule on line {}", tuned.policy.rules[benefit.of].line);
    case Kind::kGoal: {
      const policy::Target& target = tuned.tuning.goals[benefit.of].target;
      return fmt::format("{} {}, not {}", target.subject(), describe_value(target.goal, with),
                         describe_value(target.goal, without));
    }
    case Kind::kLeaf:
      return fmt::format("{}: mean turnaround {}, not {}", tuned.tuning.leaves[benefit.of].leaf.path,
                         describe_span(with), describe_span(without));
    case Kind::kWaiting:
      break;
  }
  return fmt::format("all waiting {}, not {}", describe_span(with), describe_span(without));
}

}  // namespace capsched::render
