// Placement by topology, step by step as the manual has it, on path strings and exact fractions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tests/allocator/twin.hpp"

namespace capsched::test {

/// The domain for the gang's next `count` containers, as a path that ends in a slash.
std::optional<std::string> model_domain(const World& world, AppId app, const World::Ask& ask,
                                        std::int64_t count);
/// The node in that domain for one container.
std::optional<NodeId> model_node(const World& world, AppId app, const World::Ask& ask,
                                 const std::string& domain);

}  // namespace capsched::test
