// The part that all results have in common.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "capsched/diagnostic.hpp"
#include "commands/options.hpp"
#include "policy/goals.hpp"

namespace capsched::commands {

struct JudgedGoal {
  policy::Target target;
  policy::Figure figure;
  std::optional<policy::Figure> compared;  ///< in the run that is not held to it
};

struct PolicyReport {
  std::string file;
  std::size_t rules = 0;
  std::size_t broken_rules = 0;
  std::size_t unjudged_goals = 0;  ///< for want of a run
  std::vector<JudgedGoal> goals;
};

struct Verdict {
  HadoopVersion hadoop = kNewestHadoop;
  Diagnostics diagnostics;
  bool passed = true;  ///< Hadoop accepts it, and so does each gate that the request sets, such as --strict
  std::optional<PolicyReport> policy;  ///< if one has been judged

  /// By Hadoop, which knows no policy.
  [[nodiscard]] bool is_accepted() const {
    return std::ranges::none_of(diagnostics, [](const Diagnostic& found) {
      return found.severity == Severity::kError && found.code != code::kPolicyViolated;
    });
  }
};

}  // namespace capsched::commands
