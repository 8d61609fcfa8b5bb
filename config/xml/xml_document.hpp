// Builds a tinyxml2 document with expat, which has the strictness, encodings and entities that tinyxml2
// lacks.
#pragma once

#include <tinyxml2.h>

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "capsched/result.hpp"
#include "core/files.hpp"

namespace capsched {

/// What one file shares with all that it includes.
struct XmlReading {
  const FileSource& files;
  std::vector<std::string> including;  ///< the files around the one being read
  // What they have used up of the limits.
  std::size_t bytes = 0;
  std::size_t elements = 0;
  int includes = 0;
};

/// Only what Hadoop looks at, in UTF-8: elements by their local names; the attributes of properties and
/// includes; the text of names, values and final flags.
struct XmlDocument {
  tinyxml2::XMLDocument model;
  std::deque<int> lines;  ///< each element's user data points to its own

  [[nodiscard]] static int line_of(const tinyxml2::XMLElement& element) {
    return *static_cast<const int*>(element.GetUserData());
  }
};

/// Fills an empty document, unless the file is not well-formed. Throws InputError past a limit.
Result<void> parse_xml(std::string_view bytes, const std::string& file, XmlReading& reading,
                       XmlDocument& document);

}  // namespace capsched
