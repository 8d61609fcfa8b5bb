// Writes a policy from what holds today.
#pragma once

#include <string>

#include "analysis/check.hpp"
#include "simulator/outcome.hpp"
#include "simulator/workload.hpp"

namespace capsched::policy {

/// YAML, of which every rule holds for `checked`, which is accepted. It names the version `hadoop`, if one is
/// given.
[[nodiscard]] std::string starting_rules(const Checked& checked, std::string_view hadoop = "");
/// More of it, with goals that the run meets.
[[nodiscard]] std::string starting_goals(const QueueTree& tree, const sim::Workload& workload,
                                         const sim::Outcome& outcome);

}  // namespace capsched::policy
