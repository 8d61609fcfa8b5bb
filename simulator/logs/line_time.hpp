// The date and time in a line's prefix.
#pragma once

#include <optional>
#include <string>

#include "capsched/allocator_types.hpp"
#include "simulator/logs/line_prefix.hpp"

namespace capsched::sim::logs {

struct LineTime {
  Millis local = 0;
  std::optional<Millis> zone;  ///< ahead of UTC, if the layout has it
};

/// Remembers the last minute, which nearly every line shares.
class TimeReader {
 public:
  /// Without dates, the first line is of 1970-01-02, and each later one is within a day of the one before it.
  explicit TimeReader(bool has_dates = true) : has_dates_(has_dates) {}

  /// With dates, nothing unless one from 1970 to 2099 stands before the time.
  [[nodiscard]] std::optional<LineTime> read(const SplitLine& line);

 private:
  /// `text` is "HH:mm".
  [[nodiscard]] std::optional<Millis> follow_minute(std::string_view text);

  bool has_dates_;
  std::optional<Millis> last_minute_;  ///< without dates; in minutes
  std::string minute_text_;
  std::optional<Millis> minute_;
};

}  // namespace capsched::sim::logs
