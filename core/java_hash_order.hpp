// The order in which Java's HashMap and HashSet give back strings. Some of Hadoop's figures depend on it.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace capsched::java {

/// The positions of distinct `keys` in the order of iteration, if they were put into a new map one by one.
[[nodiscard]] std::vector<std::size_t> hash_order(std::span<const std::string_view> keys);

}  // namespace capsched::java
