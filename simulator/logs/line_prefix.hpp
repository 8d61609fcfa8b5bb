// What log4j, and a collector before it, put in front of a message.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace capsched::sim::logs {

struct SplitLine {
  /// All of the line up to the message. It has a time of day.
  std::string_view prefix;
  std::size_t time_at = 0;  ///< where "HH:mm:ss" starts in it
  std::string_view message;
  bool names_logger = false;  ///< if so, it is one of the ResourceManager's
};

/// Remembers how recent prefixes were split, as a file has few that differ in more than their time.
class LineSplitter {
 public:
  /// Nothing for a line that has no time, or names a logger whose messages are of no use. The prefix ends at
  /// the first logger or exception that it names, so nothing that a message quotes is taken for a message.
  [[nodiscard]] std::optional<SplitLine> split(std::string_view line);

 private:
  static constexpr std::size_t kKnownPrefixes = 1'024;

  struct Known {
    std::string tail;            ///< from the end of the time to the end of the delimiter
    std::size_t message_at = 0;  ///< from the tail's start; 0 if the line is of no use
    bool names_logger = false;
  };

  /// Empty unless the line starts as `stamp_` does, but for its seconds.
  [[nodiscard]] std::string_view tail_of(std::string_view line) const;
  [[nodiscard]] Known& slot_for(std::string_view tail);

  std::string stamp_;  ///< a recent line, up to the end of its time
  std::size_t time_at_ = 0;
  char delimiter_ = ':';  ///< what stands, with a space, before the messages
  std::vector<Known> known_ = std::vector<Known>(kKnownPrefixes);
};

/// Whether it starts as Docker's json-file driver writes a line: {"log":"...
[[nodiscard]] inline bool is_docker_json(std::string_view line) {
  return line.starts_with('{') && line.starts_with(R"({"log":)");
}

/// The line inside such a one. Nothing if it is cut off.
[[nodiscard]] std::optional<std::string> unwrap_docker_json(std::string_view line);

}  // namespace capsched::sim::logs
