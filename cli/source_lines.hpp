// The lines of an input that a diagnostic is about, without the values of other programs' keys.
#pragma once

#include <string>
#include <vector>

#include "capsched/diagnostic.hpp"

namespace capsched::cli {

/// As read_file(), but keeps what cannot be read twice, such as standard input, for excerpt_of().
[[nodiscard]] std::string read_source(const std::string& path);

/// Makes excerpt_of() take these bytes for the file's.
void keep_source(const std::string& file, const std::string& bytes);

/// One line, in three printable parts. A long one is cut down to what surrounds the mark.
struct SourceLine {
  int number = 0;
  std::string before;
  std::string marked;  ///< the value of the key at fault, if it is on this line
  std::string after;
};

/// The line of `where`, and the later one that has its value. None if there is no such line.
[[nodiscard]] std::vector<SourceLine> excerpt_of(const SourceLocation& where);

}  // namespace capsched::cli
