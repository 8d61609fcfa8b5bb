// Builds a tinyxml2 document with expat, which has the strictness, encodings and entities that tinyxml2
// lacks.
#pragma once

#include <tinyxml2.h>

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "capsched/result.hpp"

namespace capsched {

/// What one file and all that it includes have used up of the limits.
struct XmlBudget {
  std::size_t bytes = 0;
  std::size_t elements = 0;
  int includes = 0;
};

/// Only what Hadoop looks at, in UTF-8: elements by their local names; the attributes of properties and
/// includes; the text of names, values and final flags.
struct XmlDocument {
  tinyxml2::XMLDocument model;
  std::deque<int> lines;  ///< each element's user data points to one

  [[nodiscard]] static int line_of(const tinyxml2::XMLElement& element) {
    return *static_cast<const int*>(element.GetUserData());
  }
};

/// Fills an empty document, unless the file is not well-formed. Throws InputError past a limit.
Result<void> parse_xml(std::string_view bytes, const std::string& file, XmlBudget& budget,
                       XmlDocument& document);

/// Whether a reference is a URL of anything but a local file. We never open those.
[[nodiscard]] bool is_remote(std::string_view reference);

/// The regular file that a path or file: URL names, taken from the folder of `base_file` if it is relative.
[[nodiscard]] std::optional<std::string> find_local_file(std::string_view reference,
                                                         const std::string& base_file);

}  // namespace capsched
