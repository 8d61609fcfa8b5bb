// Reads a workload file, and the configurations that it names.
#pragma once

#include "config/environment.hpp"
#include "core/json_reader.hpp"
#include "engine/queues/queue_tree.hpp"
#include "labels/cluster.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {

/// Throws InputError.
[[nodiscard]] Workload read_workload(const JsonDocument& document, const SchedulerSettings& settings,
                                     const Cluster& cluster);

/// Gives each reload its configuration, from the environment's files. Throws InputError.
void load_reloads(Workload& workload, const Environment& environment);

}  // namespace capsched::sim
