#include "core/java_hash_order.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "core/text.hpp"

namespace capsched::java {
namespace {

/// String.hashCode, over UTF-16, then spread as HashMap does.
std::uint32_t spread_hash(std::string_view text) {
  std::uint32_t hash = 0;
  while (!text.empty()) {
    const char32_t c = take_character(text).value_or(0xFFFD);
    if (c > 0xFFFF) hash = hash * 31 + 0xD7C0 + (c >> 10U);
    hash = hash * 31 + (c > 0xFFFF ? 0xDC00 + (c & 0x3FFU) : c);
  }
  return hash ^ (hash >> 16U);
}

}  // namespace

std::vector<std::size_t> hash_order(std::span<const std::string_view> keys) {
  std::size_t buckets = 16;
  while (keys.size() > buckets / 4 * 3) buckets *= 2;
  std::vector<std::size_t> bucket_of(keys.size());
  std::ranges::transform(keys, bucket_of.begin(),
                         [buckets](std::string_view key) { return spread_hash(key) % buckets; });
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&bucket_of](std::size_t position) { return bucket_of[position]; });
  return order;
}

}  // namespace capsched::java
