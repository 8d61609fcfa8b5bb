#include "commands/policy_gate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "policy/judges.hpp"
#include "policy/rules.hpp"

namespace capsched::commands {
namespace {

std::string complaint_of(const policy::Target& target, const policy::Figure& figure,
                         const sim::Workload& workload) {
  const policy::Goal& goal = target.goal;
  const bool is_wait = goal.measure == policy::Measure::kWait;
  if (figure.unfinished > 0) {
    return fmt::format("{}: {} of {} never {}", target.subject(),
                       with_commas(static_cast<std::int64_t>(figure.unfinished)),
                       count_of(std::ssize(target.apps), "application"), is_wait ? "started" : "finished");
  }
  if (goal.measure == policy::Measure::kFinish) {
    return fmt::format("{} finishes {} after {}", workload.apps[figure.worst].name,
                       describe_duration(std::max<Millis>(figure.value, 1)), goal.describe_limit());
  }
  const bool look_alike = describe_duration(figure.value) == goal.describe_limit();
  const auto words = [&](Millis span) {
    return look_alike ? with_commas(span) + " ms" : describe_duration(span);
  };
  return fmt::format("{} is {}, and the policy wants at most {}", target.subject(), words(figure.value),
                     words(goal.limit));
}

}  // namespace

PolicyGate::PolicyGate(const Inputs& inputs) : policy_(inputs.read_policy()) {}

void PolicyGate::judge_rules(const Checked& checked) {
  if (policy_.file.empty() || !checked.accepted()) return;
  violations_.clear();
  for (const policy::Violation& violation : policy::judge_rules(policy_, checked))
    violations_.push_back(policy::describe(violation, policy_));
  report_ = {policy_.file, policy_.rules.size(), violations_.size(), policy_.goals.size()};
}

std::vector<policy::Target> PolicyGate::targets_in(const Checked& checked,
                                                   const sim::Workload& workload) const {
  return policy::find_targets(policy_, checked.tree, workload);
}

void PolicyGate::add_miss(const policy::Target& target, const policy::Figure& figure,
                          const sim::Workload& workload, std::string_view where) {
  violations_.push_back({.code = std::string(code::kPolicyViolated),
                         .message = complaint_of(target, figure, workload).append(where),
                         .where = {policy_.file, target.goal.line},
                         .queue = target.queue});
}

void PolicyGate::judge_goals(const std::vector<policy::Target>& targets, const Run& run) {
  if (!report_) return;
  report_->unjudged_goals = 0;
  for (const policy::Target& target : targets) {
    const policy::Figure figure =
        report_->goals.emplace_back(JudgedGoal{target, policy::measure(target, run.outcome)}).figure;
    if (figure.is_met()) continue;
    add_miss(target, figure, run.workload, "");
    Diagnostic& made = violations_.back();
    made.fix = "capsched tune searches for settings that meet it";
    const std::vector<sim::Waited> waited = policy::waited_by(target, run.outcome);
    if (waited.empty()) continue;
    const sim::WaitingCause& cause = run.outcome[waited.front().cause];
    made.message += fmt::format("; the longest wait was {} {}", cause.is_limit ? "on" : "for", cause.what);
    if (!cause.key.empty()) made.cause = policy::locate_key(run.checked.tree, cause.key);
  }
}

void PolicyGate::compare_with(const Run& run) {
  if (!report_) return;
  for (JudgedGoal& goal : report_->goals) goal.compared = policy::measure(goal.target, run.outcome);
}

Verdict PolicyGate::apply_to(Verdict verdict) const {
  verdict.policy = report_;
  verdict.passed &= violations_.empty();
  verdict.diagnostics.insert(verdict.diagnostics.begin(), violations_.begin(), violations_.end());
  return verdict;
}

}  // namespace capsched::commands
