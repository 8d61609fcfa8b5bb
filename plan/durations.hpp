// Spans of time, to and from words.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "capsched/allocator_types.hpp"
#include "capsched/result.hpp"

namespace capsched {

/// No time or duration is larger, so the sum of two cannot overflow.
inline constexpr Millis kEndOfTime = Millis{1} << 61;

/// Nothing stands for never.
[[nodiscard]] constexpr std::optional<Millis> earlier(std::optional<Millis> a, std::optional<Millis> b) {
  return a && (!b || *a <= *b) ? a : b;
}

/// Reads "500ms", "100s", "1.5m", "2h" or "7d". An error has a message but no place.
[[nodiscard]] Result<Millis> parse_duration(std::string_view text);

/// Rounded for reading: "250 ms", "12.5 s", "3.2 min", "4 h", "2.5 d".
[[nodiscard]] std::string describe_duration(Millis duration);

}  // namespace capsched
