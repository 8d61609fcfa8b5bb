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
  /// Nothing unless a date from 1970 to 2099 stands before the time.
  [[nodiscard]] std::optional<LineTime> read(const SplitLine& line);

 private:
  std::string minute_text_;
  std::optional<Millis> minute_;
};

}  // namespace capsched::sim::logs
