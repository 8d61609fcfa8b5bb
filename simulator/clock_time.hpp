// A cluster's local time, in milliseconds since 1970-01-01T00:00:00. It has no zone, and every day has 24
// hours.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "capsched/allocator_types.hpp"

namespace capsched::sim {

inline constexpr Millis kDayLength = 86'400'000;

/// Reads "2030-01-07T09:30:00", with or without a fraction such as ".250", for the years from 1970 on.
/// A space may stand for the T, and the seconds or the whole time may be left out.
[[nodiscard]] std::optional<Millis> parse_clock_time(std::string_view text);

/// The same form, with the fraction only if there is one. `time` is not negative.
[[nodiscard]] std::string format_clock_time(Millis time);
/// "06:00", with the seconds only if there are some.
[[nodiscard]] std::string format_time_of_day(Millis time);

}  // namespace capsched::sim
