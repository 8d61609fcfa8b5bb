// Says why asks wait under stock Hadoop. It works the answer out when asked, so that the walk pays nothing
// for it.
#pragma once

#include <vector>

#include "allocator/stock/walk/trails.hpp"

namespace capsched::stock {

/// One for each pending ask, in their order.
[[nodiscard]] std::vector<Wait> explain(State& state, const Trails& trails, const App& app);

}  // namespace capsched::stock
