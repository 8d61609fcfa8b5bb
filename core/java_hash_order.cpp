#include "core/java_hash_order.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "core/text.hpp"

namespace capsched::java {

std::uint32_t hash_code(std::string_view text) {
  std::uint32_t hash = 0;
  while (!text.empty()) {
    const char32_t c = take_character(text).value_or(0xFFFD);
    if (c > 0xFFFF) hash = hash * 31 + 0xD7C0 + (c >> 10U);
    hash = hash * 31 + (c > 0xFFFF ? 0xDC00 + (c & 0x3FFU) : c);
  }
  return hash;
}

std::size_t buckets_for(std::size_t entries) {
  std::size_t buckets = 16;
  while (entries > buckets / 4 * 3) buckets *= 2;
  return buckets;
}

std::vector<std::size_t> hash_order(std::span<const std::string_view> keys) {
  const std::size_t buckets = buckets_for(keys.size());
  std::vector<std::size_t> bucket_of(keys.size());
  std::ranges::transform(keys, bucket_of.begin(),
                         [buckets](std::string_view key) { return spread(hash_code(key)) % buckets; });
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&bucket_of](std::size_t position) { return bucket_of[position]; });
  return order;
}

}  // namespace capsched::java
