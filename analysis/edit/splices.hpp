// Changes to a text, each of one stretch of it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace capsched::edit {

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Splice {
  Span old;
  std::string text;
};

// In both, the splices are in the text's order and do not overlap.
[[nodiscard]] std::string spliced(std::string_view text, const std::vector<Splice>& splices);
/// The hunks of a unified diff of XML, line by line, and redacted.
[[nodiscard]] std::vector<std::string> hunks(std::string_view text, const std::vector<Splice>& splices);

}  // namespace capsched::edit
