// Replaces the names in a workload and its cluster, so that they can be shared.
#pragma once

#include <string_view>

#include "labels/cluster.hpp"
#include "simulator/workload.hpp"

namespace capsched::code {
inline constexpr std::string_view kQueuesNameUsers = "QUEUES_NAME_USERS";
}  // namespace capsched::code

namespace capsched::sim {

/// For what was inferred from a log. Users, applications, nodes and racks are numbered as they appear, and
/// ids and unusual types are dropped. Queues and labels are a configuration's names, so they are numbered
/// only `with_queues`. Otherwise a warning names the queues that give a user away.
[[nodiscard]] Diagnostics anonymize(Workload& workload, Cluster& cluster, bool with_queues);

}  // namespace capsched::sim
