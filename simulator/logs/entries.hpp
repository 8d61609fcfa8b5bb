// A file's lines, less their prefixes and less those of other loggers. This needs no facts, so it can run
// ahead of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/logs/line_reader.hpp"
#include "simulator/logs/line_time.hpp"

namespace capsched::sim::logs {

struct Entry {
  std::int64_t line = 0;         ///< in its file, from 1
  std::optional<LineTime> time;  ///< none if its date cannot be read
  std::uint32_t size = 0;        ///< of its message
  bool names_logger = false;
  bool is_whole = true;
};

struct LineCounts {
  std::int64_t all = 0;
  std::int64_t of_manager = 0;  ///< with a time, and one of the loggers that are read or a message that is
  std::int64_t without_date = 0;
  std::int64_t damaged = 0;
  std::int64_t too_long = 0;
  std::int64_t inside_names = 0;

  LineCounts& operator+=(const LineCounts& more);
};

struct Entries {
  std::vector<Entry> list;
  std::string messages;  ///< theirs, one after the other
  LineCounts lines;      ///< that they were picked from
};

class EntryPicker {
 public:
  explicit EntryPicker(bool has_dates) : times_(has_dates) {}

  /// Takes the file's next line.
  void add(const Line& line, Entries& into);

 private:
  void add_text(std::string_view text, bool is_whole, Entries& into);
  void watch_for_name(std::string_view message);

  LineSplitter splitter_;
  TimeReader times_;
  std::int64_t line_ = 0;
  std::string_view name_end_;
  int name_lines_left_ = 0;
};

/// Whether these lines have times, and none has a date that can be read.
[[nodiscard]] bool lack_dates(std::string_view lines);

}  // namespace capsched::sim::logs
