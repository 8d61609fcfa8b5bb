// Says why asks wait under stock Hadoop. It works the answer out when asked, so that the walk pays nothing
// for it.
#pragma once

#include "allocator/stock/walk/trails.hpp"

namespace capsched::stock {

/// The ask is pending.
[[nodiscard]] Wait explain(State& state, const Trails& trails, const Ask& ask);

}  // namespace capsched::stock
