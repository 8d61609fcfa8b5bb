#include "simulator/host/heartbeats.hpp"

#include <bit>

namespace capsched::sim {

Phases::Phases(std::int64_t seed) : engine_((static_cast<std::uint64_t>(seed) ^ kMultiplier) % kModulus) {}

Heartbeats Phases::draw(Millis start, Millis interval) {
  return {interval, (start + static_cast<Millis>(below(static_cast<std::uint64_t>(interval)))) % interval};
}

std::uint64_t Phases::next_long() {
  const std::uint64_t high = engine_() >> 16U;
  const auto low = static_cast<std::int32_t>(engine_() >> 16U);
  return (high << 32U) + static_cast<std::uint64_t>(std::int64_t{low});
}

std::uint64_t Phases::below(std::uint64_t bound) {
  if (std::has_single_bit(bound)) return next_long() % bound;
  while (true) {
    const std::uint64_t number = next_long() >> 1U;
    // The last, incomplete run of `bound` numbers would favour the small results.
    if (number - number % bound + bound <= std::uint64_t{1} << 63U) return number % bound;
  }
}

}  // namespace capsched::sim
