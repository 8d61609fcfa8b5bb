// Intra-queue preemption: selects from a leaf's applications for those that come before them.
#pragma once

#include "allocator/stock/preemption/selection.hpp"
#include "allocator/stock/preemption/shares.hpp"

namespace capsched::stock::preemption {

/// Call it after the dues between queues have been found, with settings that have `within_leaves`.
void select_within_leaves(State& state, Shares& shares, const PreemptionSettings& settings,
                          Selection& selection);

}  // namespace capsched::stock::preemption
