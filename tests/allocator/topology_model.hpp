// Placement by topology, step by step as the manual has it, on path strings and exact fractions.
#pragma once

#include <cstdint>
#include <vector>

#include "tests/allocator/twin.hpp"

namespace capsched::test {

/// The nodes for the gang's next `count` containers; empty unless all fit.
std::vector<NodeId> model_nodes(const World& world, AppId app, const World::Ask& ask, std::int64_t count);

/// Whether they do.
bool model_fits(const World& world, AppId app, const World::Ask& ask, std::int64_t count);

}  // namespace capsched::test
