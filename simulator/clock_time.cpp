#include "simulator/clock_time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

namespace capsched::sim {
namespace {

constexpr Millis kSecond = 1000;

}  // namespace

std::optional<Millis> parse_clock_time(std::string_view text) {
  const std::size_t point = text.find('.');
  std::string whole(text.substr(0, point));
  std::ranges::replace(whole, ' ', 'T');
  if (point == std::string_view::npos) {
    if (whole.find('T') == std::string::npos) whole += "T00:00";
    if (std::ranges::count(whole, ':') == 1) whole += ":00";
  }
  std::tm fields{};
  if (strptime(whole.c_str(), "%Y-%m-%dT%H:%M:%S", &fields) == nullptr) return std::nullopt;
  Millis time = timegm(&fields) * kSecond;
  // strptime takes 30 February, and stops at a zone.
  if (time < 0 || format_clock_time(time) != whole) return std::nullopt;
  if (point == std::string_view::npos) return time;
  const std::string_view fraction = text.substr(point + 1);
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  if (fraction.empty() || !std::ranges::all_of(fraction, is_digit)) return std::nullopt;
  Millis unit = kSecond;
  for (const char digit : fraction) time += (digit - '0') * (unit /= 10);
  return time;
}

std::string format_clock_time(Millis time) {
  const std::time_t seconds = time / kSecond;
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  const std::string whole =
      fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", fields.tm_year + 1900, fields.tm_mon + 1,
                  fields.tm_mday, fields.tm_hour, fields.tm_min, fields.tm_sec);
  return time % kSecond == 0 ? whole : fmt::format("{}.{:03}", whole, time % kSecond);
}

std::string format_time_of_day(Millis time) {
  constexpr Millis kMinuteLength = 60'000;
  const std::string whole = format_clock_time(time);
  return whole.substr(whole.find('T') + 1, time % kMinuteLength == 0 ? 5 : 8);
}

}  // namespace capsched::sim
