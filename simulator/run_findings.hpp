// Warnings about a run: rejected applications and reloads, and what it leaves out of the workload.
#pragma once

#include <string_view>

#include "simulator/outcome.hpp"
#include "simulator/workload.hpp"

namespace capsched::code {
inline constexpr std::string_view kApplicationsRejected = "APPLICATIONS_REJECTED";
inline constexpr std::string_view kNeverSettles = "NEVER_SETTLES";
}  // namespace capsched::code

namespace capsched::sim {

[[nodiscard]] Diagnostic reload_refused(const Diagnostic& cause, const Event& event,
                                        const std::string& workload_file);

[[nodiscard]] Diagnostic stale_after_reload(const std::vector<std::string>& queues, const Event& event,
                                            const std::string& workload_file);

/// There was no progress from `since` until the run was stopped.
[[nodiscard]] Diagnostic never_settles(Millis since, Millis stopped, const std::string& workload_file);

[[nodiscard]] Diagnostics run_findings(const QueueTree& tree, const Workload& workload,
                                       const Outcome& outcome);

}  // namespace capsched::sim
