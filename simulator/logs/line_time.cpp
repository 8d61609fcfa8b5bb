#include "simulator/logs/line_time.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>

#include "simulator/logs/scanner.hpp"

namespace capsched::sim::logs {
namespace {

/// `text` ends in a date and "HH:mm".
std::optional<Millis> read_minute(std::string_view text) {
  struct Layout {
    const char* format;
    std::size_t size;
  };
  constexpr std::array kLayouts{
      Layout{"%Y-%m-%d %H:%M", 16}, Layout{"%Y-%m-%dT%H:%M", 16}, Layout{"%Y/%m/%d %H:%M", 16},
      Layout{"%Y.%m.%d %H:%M", 16}, Layout{"%d.%m.%Y %H:%M", 16}, Layout{"%d %b %Y %H:%M", 17},
      Layout{"%d-%b-%Y %H:%M", 17}, Layout{"%d/%b/%Y:%H:%M", 17}, Layout{"%Y%m%d %H:%M", 14},
      Layout{"%y/%m/%d %H:%M", 14}, Layout{"%y-%m-%d %H:%M", 14}};
  for (const auto& [format, size] : kLayouts) {
    if (text.size() < size || (text.size() > size && is_digit(text[text.size() - size - 1]))) continue;
    const std::string tail(text.substr(text.size() - size));
    std::tm time{};
    if (!is_digit(tail.front()) || strptime(tail.c_str(), format, &time) != tail.c_str() + size) continue;
    const std::chrono::year_month_day day =
        std::chrono::year(time.tm_year + 1900) / (time.tm_mon + 1) / time.tm_mday;
    if (!day.ok() || time.tm_year < 70 || time.tm_year >= 200) continue;
    const std::chrono::milliseconds since = std::chrono::sys_days(day).time_since_epoch() +
                                            std::chrono::hours(time.tm_hour) +
                                            std::chrono::minutes(time.tm_min);
    return since.count();
  }
  return std::nullopt;
}

int two_digits(std::string_view text) { return (text[0] - '0') * 10 + (text[1] - '0'); }

bool starts_with_two_digits(std::string_view text) {
  return text.size() >= 2 && is_digit(text[0]) && is_digit(text[1]);
}

/// "Z", "+01", "+0100" or "+01:00", perhaps after a space.
std::optional<Millis> read_zone(std::string_view text) {
  if (text.starts_with('Z')) return 0;
  if (text.starts_with(' ')) text.remove_prefix(1);
  if (!(text.starts_with('+') || text.starts_with('-')) || !starts_with_two_digits(text.substr(1)))
    return std::nullopt;
  const std::string_view rest = text.substr(text.substr(3).starts_with(':') ? 4 : 3);
  const Millis minutes =
      two_digits(text.substr(1)) * 60 + (starts_with_two_digits(rest) ? two_digits(rest) : 0);
  return (text.front() == '+' ? minutes : -minutes) * 60'000;
}

}  // namespace

std::optional<Millis> TimeReader::follow_minute(std::string_view text) {
  constexpr Millis kMinutes = Millis{24} * 60;
  constexpr Millis kFurthestBack = 65;  // as daylight saving time ends
  if (two_digits(text) > 23 || two_digits(text.substr(3)) > 59) return std::nullopt;
  const Millis in_day = two_digits(text) * 60 + two_digits(text.substr(3));
  const Millis earliest = last_minute_.value_or(kMinutes + in_day) - kFurthestBack;
  last_minute_ = std::max<Millis>(earliest + ((in_day - earliest) % kMinutes + kMinutes) % kMinutes, 0);
  return *last_minute_ < kMinutes * 365 * 100 ? std::optional(*last_minute_ * 60'000) : std::nullopt;
}

std::optional<LineTime> TimeReader::read(const SplitLine& line) {
  constexpr std::size_t kMinuteText = 18;  // the longest layout, and the character before it
  const std::size_t minute_end = line.time_at + 5;
  const std::size_t size = std::min(minute_end, kMinuteText);
  const std::string_view minute(line.prefix.data() + minute_end - size, size);
  if (minute != minute_text_) {
    minute_text_ = minute;
    minute_ = has_dates_ ? read_minute(minute) : follow_minute(minute.substr(size - 5));
  }
  std::string_view rest = line.prefix;
  rest.remove_prefix(minute_end + 1);
  const Millis seconds = two_digits(rest);
  if (!minute_ || seconds > 60) return std::nullopt;
  Millis local = *minute_ + seconds * 1000;
  rest.remove_prefix(2);
  if (rest.starts_with(',') || rest.starts_with('.') || rest.starts_with(':')) {
    rest.remove_prefix(1);
    for (Millis unit = 100; !rest.empty() && is_digit(rest.front()); unit /= 10, rest.remove_prefix(1))
      local += unit * (rest.front() - '0');
  }
  return LineTime{local, read_zone(rest)};
}

}  // namespace capsched::sim::logs
