// Clears the reserved nodes of a leaf below its guarantee, at the cost of queues of lower priority.
#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "allocator/stock/preemption/selection.hpp"
#include "capsched/preemption.hpp"

namespace capsched::stock::preemption {

class QueuePriorities {
 public:
  /// It pays no heed to the victims' guarantees or to disable_preemption, and moves reservations at once.
  /// Returns when the next reservation will be old enough.
  std::optional<Millis> select(State& state, const PreemptionSettings& settings, Selection& selection);

 private:
  std::set<std::uint64_t> moved_;  ///< the numbers of reservations: Hadoop can move each only once
};

}  // namespace capsched::stock::preemption
