// The order in which Java's HashMap and HashSet give back strings. Some of Hadoop's figures depend on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace capsched::java {

/// String.hashCode, over UTF-16.
[[nodiscard]] std::uint32_t hash_code(std::string_view text);
/// A HashMap goes through its entries by this, modulo its number of buckets.
[[nodiscard]] constexpr std::uint32_t spread(std::uint32_t hash) { return hash ^ (hash >> 16U); }
/// Of a map that has held that many at most. A power of two.
[[nodiscard]] std::size_t buckets_for(std::size_t entries);

/// The positions of distinct `keys` in the order of iteration, if they were put into a new map one by one.
[[nodiscard]] std::vector<std::size_t> hash_order(std::span<const std::string_view> keys);

}  // namespace capsched::java
