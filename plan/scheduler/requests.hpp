// Hadoop's checks on one container request, and the size that it is rounded to.
#pragma once

#include <optional>
#include <string>

#include "capsched/result.hpp"
#include "capsched/scheduler_types.hpp"
#include "plan/scheduler/hosted_cluster.hpp"

namespace capsched::scheduling {

// These give what the allocator is asked for, with a count of 0, or why the ResourceManager refuses to ask
// it. `app_label` is the one that the submission names.

/// A refusal refuses the submission.
[[nodiscard]] Result<AskSpec> normalize_am(const Resources& size, const std::optional<std::string>& app_label,
                                           const Queue& leaf, const HostedCluster& host);

/// A label that the leaf may not use passes, and then waits in the allocator.
[[nodiscard]] Result<AskSpec> normalize_request(const ContainerRequest& request,
                                                const std::optional<std::string>& app_label,
                                                const Queue& leaf, const HostedCluster& host);

}  // namespace capsched::scheduling
