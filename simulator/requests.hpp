// Hadoop's checks on one container request, and the size that it is rounded to.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "plan/reasons.hpp"
#include "simulator/hosted_cluster.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {

/// What the allocator is asked for, or why the ResourceManager refuses to ask it.
using CheckedAsk = std::variant<AskSpec, Reason>;

/// For a managed application. A refusal refuses the submission.
[[nodiscard]] CheckedAsk check_master(const Application& app, const Queue& leaf, const HostedCluster& host);

/// A label that the leaf may not use passes, and then waits in the allocator.
[[nodiscard]] CheckedAsk check_request(const Request& request, const Application& app, const Queue& leaf,
                                       const HostedCluster& host);

}  // namespace capsched::sim
