// Selects from the leaves that hold more than their ideal.
#pragma once

#include "allocator/stock/preemption/selection.hpp"
#include "allocator/stock/preemption/shares.hpp"

namespace capsched::stock::preemption {

/// Takes each leaf's due, wherever its containers run: those that borrow a label first, then application by
/// application from the last in the leaf's order, and AMs last. Each application that it comes to loses its
/// reservations.
void select_between_queues(State& state, Shares& shares, const SharingRules& rules, bool conservative,
                           Selection& selection);

/// Takes the dues only where that makes room for a node's reserved container, the cheapest node first.
void select_for_reservations(const State& state, Shares& shares, Selection& selection);

}  // namespace capsched::stock::preemption
