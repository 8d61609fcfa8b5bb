// Finds the properties of one XML file and its includes, by Hadoop's loose rules.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capsched/diagnostic.hpp"

namespace capsched {

struct PropertyEntry {
  std::string key;
  std::optional<std::string> value;  ///< without one, the entry sets nothing but can still be final
  std::size_t file = 0;              ///< in PropertyFile::files
  int line = 0;
  bool is_final = false;
};

struct PropertyFile {
  std::vector<std::string> files;  ///< the file itself, then those that it includes
  std::vector<PropertyEntry> entries;
};

/// Adds an error to `diagnostics` where Hadoop would fail to read it. Throws InputError past a limit.
[[nodiscard]] PropertyFile read_property_file(std::string_view bytes, const std::string& file,
                                              Diagnostics& diagnostics);

}  // namespace capsched
