// A shortcut past the XML parser, which would otherwise be over a third of a check. Most of a large file is
// *plain* properties: a name, a value and perhaps a description, in ASCII, without attributes or entities.
// Runs of them are cut out, and a mark is left for each. The parser judges all the rest, and must meet each
// mark where an element could stand; if it does not, or finds any fault, it reads the whole file instead.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace capsched {

struct PlainProperty {
  std::string_view name;   ///< not empty
  std::string_view value;  ///< not empty
  int line = 0;            ///< of the name; left to the reader of the run
  bool described = false;
};

struct PlainRun {
  std::size_t mark_offset = 0;  ///< in the rest
  std::size_t bytes_cut = 0;    ///< by how much the rest is shorter for this run
  std::vector<PlainProperty> properties;
};

struct CutText {
  std::string rest;  ///< with a processing instruction as each run's mark
  std::vector<PlainRun> runs;
};

/// Finds no runs in a file with a document type, which could give their elements attributes.
[[nodiscard]] CutText cut_plain_runs(std::string_view utf8);

}  // namespace capsched
