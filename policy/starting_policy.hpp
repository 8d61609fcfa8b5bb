// Writes a policy from what holds today.
#pragma once

#include <string>

#include "analysis/check.hpp"
#include "simulator/outcome.hpp"
#include "simulator/workload.hpp"

namespace capsched::policy {

/// YAML, of which every rule holds for `checked`, which is accepted.
[[nodiscard]] std::string starting_rules(const Checked& checked);
/// More of it, with goals that the run meets.
[[nodiscard]] std::string starting_goals(const QueueTree& tree, const sim::Workload& workload,
                                         const sim::Outcome& outcome);

}  // namespace capsched::policy
