// Puts into words why an application lacks containers.
#pragma once

#include <string>
#include <vector>

#include "capsched/reason.hpp"
#include "plan/scheduler/applications.hpp"
#include "plan/scheduler/hosted_cluster.hpp"

namespace capsched::scheduling {

/// "the master" or "request 2".
[[nodiscard]] std::string describe(AskKey key);

/// As Scheduler::waiting(). Throws InputError for an unknown id.
[[nodiscard]] std::vector<Reason> why_waiting(AppId id, const Applications& apps, const HostedCluster& host);

}  // namespace capsched::scheduling
