// Refuses a workload whose run would take too long.
#pragma once

#include "simulator/workload.hpp"

namespace capsched::sim {

/// Throws InputError past a limit. `has_end` says whether the run stops at a given time.
void check_size(const Workload& workload, bool has_end);

}  // namespace capsched::sim
