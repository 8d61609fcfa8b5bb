// Holds a configuration to a policy's rules.
#pragma once

#include <cstddef>
#include <vector>

#include "analysis/check.hpp"
#include "policy/breach.hpp"
#include "policy/policy.hpp"

namespace capsched::policy {

struct Violation {
  std::size_t rule = 0;          ///< a position in Policy::rules
  std::vector<Breach> breaches;  ///< at least one; one for each queue
};

/// `checked` is accepted. Throws InputError for any entry of the policy that matches nothing in it, and for a
/// rule that it does not say enough to decide.
[[nodiscard]] std::vector<Violation> judge_rules(const Policy& policy, const Checked& checked);

/// It points at the rule, and at the key behind its first breach.
[[nodiscard]] Diagnostic describe(const Violation& violation, const Policy& policy);

}  // namespace capsched::policy
