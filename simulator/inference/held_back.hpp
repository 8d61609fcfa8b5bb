// How many executors an application wanted, if it never got them all.
#pragma once

#include <span>

#include "simulator/inference/demand.hpp"

namespace capsched::sim {

/// The most that such an application held shows the old limits, and not its demand. It is taken to want as
/// many as another run of the same job had, or else as many as the log's other applications suggest for its
/// work. `demands` has one for each of the history's applications.
void widen_held_back(std::span<Demand> demands, const ClusterHistory& history);

}  // namespace capsched::sim
