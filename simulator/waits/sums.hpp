// Adds up spells of waiting: for each application, and for each queue with its waits and turnarounds.
#pragma once

#include "simulator/outcome.hpp"

namespace capsched::sim {

/// `tree` is the one at the end of the run. An application of a queue that is gone counts for those above it.
void add_up_waiting(Outcome& outcome, const QueueTree& tree);

}  // namespace capsched::sim
