// The lines of an input that a diagnostic is about, without the values of other programs' keys.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "commands/session.hpp"

namespace capsched::render {

/// One line, in three printable parts. A long one is cut down to what surrounds the mark.
struct SourceLine {
  int number = 0;
  std::string before;
  std::string marked;  ///< the value of the key at fault, if it is on this line
  std::string after;
};

class Excerpts {
 public:
  explicit Excerpts(commands::Sources sources) : sources_(std::move(sources)) {}

  /// The line of `where`, and the later one that has its value. None if there is no such line.
  [[nodiscard]] std::vector<SourceLine> of(const SourceLocation& where);

 private:
  const std::vector<std::string>& lines_in(const std::string& file);

  commands::Sources sources_;
  std::map<std::string, std::vector<std::string>> lines_;  ///< redacted
};

}  // namespace capsched::render
