// When nodes, AMs and monitors heartbeat. A time is worked out when it is needed, so idle ones cost nothing.
#pragma once

#include <cstdint>
#include <random>

#include "capsched/allocator_types.hpp"

namespace capsched::sim {

inline constexpr Millis kAmHeartbeatInterval = 1'000;

struct Heartbeats {
  Millis interval = kAmHeartbeatInterval;
  Millis phase = 0;  ///< from 0 to below `interval`

  /// The first at or after `earliest`, which is not negative.
  [[nodiscard]] constexpr Millis from(Millis earliest) const {
    const auto step = static_cast<std::uint64_t>(interval);
    return static_cast<Millis>((static_cast<std::uint64_t>(earliest - phase) + step - 1) / step * step) +
           phase;
  }
};

/// Draws the numbers of java.util.Random, so that a run and a real ResourceManager under tests/oracle/play
/// have the same heartbeats for the same seed.
class Phases {
 public:
  explicit Phases(std::int64_t seed);

  /// Heartbeats of which the first comes within one interval from `start`.
  [[nodiscard]] Heartbeats draw(Millis start, Millis interval);

 private:
  static constexpr std::uint64_t kMultiplier = 0x5DEECE66D;
  static constexpr std::uint64_t kModulus = std::uint64_t{1} << 48U;

  [[nodiscard]] std::uint64_t next_long();
  [[nodiscard]] std::uint64_t below(std::uint64_t bound);

  std::linear_congruential_engine<std::uint64_t, kMultiplier, 0xB, kModulus> engine_;
};

}  // namespace capsched::sim
