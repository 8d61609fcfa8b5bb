// What log4j, and a collector before it, put in front of a message.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "capsched/allocator_types.hpp"

namespace capsched::sim::logs {

struct SplitLine {
  /// All of the line up to the message. It has a time of day.
  std::string_view prefix;
  std::size_t time_at = 0;  ///< where "HH:mm:ss" starts in it
  std::string_view message;
  bool names_logger = false;  ///< if so, it is one of the ResourceManager's
};

/// Nothing for a line that has no time, or names a logger whose messages are of no use. The prefix ends at the first
/// logger or exception that it names, so nothing that a message quotes is taken for a message.
[[nodiscard]] std::optional<SplitLine> split_line(std::string_view line);

/// Whether it starts as Docker's json-file driver writes a line: {"log":"...
[[nodiscard]] inline bool is_docker_json(std::string_view line) { return line.starts_with(R"({"log":)"); }

/// The line inside such a one. Nothing if it is cut off.
[[nodiscard]] std::optional<std::string> unwrap_docker_json(std::string_view line);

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
