// Warnings about a run: rejected applications, and settings that it does not honour.
#pragma once

#include <string_view>

#include "sim/simulation.hpp"

namespace capsched::code {
inline constexpr std::string_view kApplicationsRejected = "APPLICATIONS_REJECTED";
inline constexpr std::string_view kNotSimulated = "NOT_SIMULATED";
}  // namespace capsched::code

namespace capsched::sim {

[[nodiscard]] Diagnostics run_findings(const QueueTree& tree, const Cluster& cluster,
                                       const Workload& workload, const Outcome& outcome);

}  // namespace capsched::sim
