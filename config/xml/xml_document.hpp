// Builds a tinyxml2 document with expat, which has the strictness, encodings and entities that tinyxml2
// lacks.
#pragma once

#include <tinyxml2.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "capsched/result.hpp"
#include "config/xml/plain_runs.hpp"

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
  struct Facts {
    int line = 0;
    /// Not empty if the element is a childless <property> that stands for a run of plain ones.
    std::vector<PlainProperty> run;
  };

  tinyxml2::XMLDocument model;
  std::deque<Facts> facts;  ///< each element's user data points to one
  std::string converted;    ///< the file in UTF-8, if its bytes are not; the runs are views of one of the two

  [[nodiscard]] static const Facts& facts_of(const tinyxml2::XMLElement& element) {
    return *static_cast<const Facts*>(element.GetUserData());
  }
  [[nodiscard]] static int line_of(const tinyxml2::XMLElement& element) { return facts_of(element).line; }
};

/// Hadoop reads the folder's own files as streams, so only in an included one has a relative entity a base.
enum class XmlOrigin : std::uint8_t { kFolder, kInclude };

/// Fills an empty document, unless the file is not well-formed. `bytes` must outlive it. Throws InputError
/// past a limit.
Result<void> parse_xml(std::string_view bytes, const std::string& file, XmlOrigin origin, XmlBudget& budget,
                       XmlDocument& document);

}  // namespace capsched
