// Runs expat over a file, for the strictness, encodings and entities that tinyxml2 lacks.
#pragma once

#include <cstddef>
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

/// Rewrites a well-formed document as plain UTF-8 that holds only what Hadoop looks at: elements by
/// their local names, each starting on its original line; the attributes of properties and includes;
/// the text of names, values and final flags. Throws InputError past a limit.
[[nodiscard]] Result<std::string> normalize_xml(std::string_view bytes, const std::string& file,
                                                XmlBudget& budget);

/// Whether a reference is a URL of anything but a local file. We never open those.
[[nodiscard]] bool is_remote(std::string_view reference);

/// The regular file that a path or file: URL names, taken from the folder of `base_file` if it is relative.
[[nodiscard]] std::optional<std::string> find_local_file(std::string_view reference,
                                                         const std::string& base_file);

}  // namespace capsched
