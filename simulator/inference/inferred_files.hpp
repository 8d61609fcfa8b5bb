// Writes what was inferred from a log as a workload file and a cluster file, laid out for editing.
#pragma once

#include <string>

#include "labels/cluster.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {

/// A line for each application, request and event. It has only the fields that inference fills.
[[nodiscard]] std::string workload_text(const Workload& workload, const ResourceTypes& types);

/// A line for each node.
[[nodiscard]] std::string cluster_text(const Cluster& cluster, const ResourceTypes& types);

}  // namespace capsched::sim
