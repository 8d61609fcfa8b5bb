// Other days: copies of a workload that differ as tomorrow will.
#pragma once

#include <vector>

#include "simulator/workload.hpp"

namespace capsched::tuning {

/// Day 0 is the workload itself.
using Day = int;
using Days = std::vector<Day>;

/// An application comes up to this much earlier or later, and its tasks are up to this much shorter or
/// longer.
inline constexpr Millis kMostShift = 120'000;
inline constexpr double kMostStretch = 0.15;

/// The applications keep their positions. The same arguments give the same copy.
[[nodiscard]] sim::Workload workload_on(Day day, const sim::Workload& workload);

/// So many days from `first` on.
[[nodiscard]] Days days_from(Day first, int count);

}  // namespace capsched::tuning
