#pragma once

#include <limits>

#include "capsched/allocator_types.hpp"

namespace capsched::sim {

/// The time of what never comes, and the duration of a task that never ends.
inline constexpr Millis kForever = std::numeric_limits<Millis>::max();

}  // namespace capsched::sim
