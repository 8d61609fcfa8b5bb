// Holds a command's result to --policy.
#pragma once

#include <optional>
#include <vector>

#include "commands/run.hpp"
#include "policy/goals.hpp"

namespace capsched::commands {

/// Without --policy it does nothing. Every call throws InputError.
class PolicyGate {
 public:
  /// Reads the file.
  explicit PolicyGate(const Inputs& inputs);

  /// Empty without --policy.
  [[nodiscard]] const policy::Policy& policy() const { return policy_; }

  /// It passes over a configuration that Hadoop rejects.
  void judge_rules(const Checked& checked);
  /// Call it before the run, so that a slip in a goal does not wait for that.
  [[nodiscard]] std::vector<policy::Target> targets_in(const Checked& checked,
                                                       const sim::Workload& workload) const;
  void judge_goals(const std::vector<policy::Target>& targets, const Run& run);
  /// Adds the figures of a run that is only there to compare with. Call it after judge_goals().
  void compare_with(const Run& run);
  /// For a goal that has been judged elsewhere. `where` ends the sentence, as " on other days" does.
  void add_miss(const policy::Target& target, const policy::Figure& figure, const sim::Workload& workload,
                std::string_view where);

  /// Adds what has been judged.
  [[nodiscard]] Verdict apply_to(Verdict verdict) const;

 private:
  policy::Policy policy_;
  std::optional<PolicyReport> report_;
  Diagnostics violations_;
};

}  // namespace capsched::commands
