#include "plan/durations.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

struct TimeUnit {
  std::string_view suffix;
  double millis;
};

/// The first of two spellings is the one that we print.
constexpr std::array<TimeUnit, 6> kTimeUnits{
    {{"d", 86'400'000}, {"h", 3'600'000}, {"min", 60'000}, {"m", 60'000}, {"s", 1'000}, {"ms", 1}}};

}  // namespace

Result<Millis> parse_duration(std::string_view text) {
  const auto refuse = [&](std::string_view cause) {
    return Diagnostic{Severity::kError, std::string(code::kBadInput), quote(text).append(cause),
                      "write a number and one of ms, s, m, h and d, such as 100s"};
  };
  const std::string_view typed = trim(text);
  double number = 0;
  const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), number);
  const std::string_view suffix = trim(typed.substr(end - typed.data()));
  if (error != std::errc() || std::isnan(number)) return refuse(" is not a time");
  if (number < 0) return refuse(" is negative");
  if (number == 0 && suffix.empty()) return Millis{0};
  const auto unit = std::ranges::find(kTimeUnits, suffix, &TimeUnit::suffix);
  if (unit == kTimeUnits.end()) return refuse(suffix.empty() ? " has no unit" : " has an unknown unit");
  if (number * unit->millis > static_cast<double>(kEndOfTime)) return refuse(" overflows");
  return Millis{std::llround(number * unit->millis)};
}

std::string describe_duration(Millis duration) {
  const auto millis = static_cast<double>(duration);
  for (const TimeUnit& unit : kTimeUnits) {
    const double least = unit.suffix.ends_with('s') ? unit.millis : 2 * unit.millis;
    if (millis >= least) return decimal(millis / unit.millis, 1).append(" ").append(unit.suffix);
  }
  return "0 s";
}

}  // namespace capsched
