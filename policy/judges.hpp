// Each kind of rule has a judge, which returns the rule's breaches and throws as judge_rules() does.
#pragma once

#include <optional>
#include <vector>

#include "analysis/check.hpp"
#include "policy/breach.hpp"
#include "policy/queue_scope.hpp"

namespace capsched::policy {

/// One rule, and what it is held against.
struct Case {
  const Policy& policy;
  const Rule& rule;
  const Checked& checked;
  std::optional<Shares>& shares;  ///< made by the first rule that needs it

  [[nodiscard]] const QueueTree& tree() const { return checked.tree; }
  [[nodiscard]] QueueScope scope(const std::string& pattern) const {
    return {checked.tree, pattern, policy, rule.line};
  }
  /// Refuses the rule if the site's settings are unknown.
  void require_site() const;
};

[[nodiscard]] std::vector<Breach> judge(const CapacityRule& form, const Case& at);
[[nodiscard]] std::vector<Breach> judge(const PreemptionRule& form, const Case& at);
[[nodiscard]] std::vector<Breach> judge(const AccessRule& form, const Case& at);
[[nodiscard]] std::vector<Breach> judge(const LandingRule& form, const Case& at);

/// Where a full key is set, or else the file that lacks it.
[[nodiscard]] SourceLocation locate_key(const QueueTree& tree, const std::string& key);

}  // namespace capsched::policy
