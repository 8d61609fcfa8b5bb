// Files that have been read, in whatever form, and are yet to be laid over each other.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/configuration.hpp"

namespace capsched {

struct PropertyEntry {
  std::string key;
  std::optional<std::string> value;  ///< without one, the entry sets nothing but can still be final
  std::size_t file = 0;              ///< in PropertyFile::files
  int line = 0;
  bool is_final = false;
  std::shared_ptr<const OutsideCdata> outside_cdata;
};

struct PropertyFile {
  std::vector<std::string> files;  ///< the file itself, then those that it includes
  std::vector<PropertyEntry> entries;
};

struct Layers {
  PropertyFile site;       ///< such as yarn-site.xml, the lowest first
  PropertyFile scheduler;  ///< these lie over all of those
  std::string scheduler_file;
  Environment environment;
  Diagnostics diagnostics;  ///< of the reading
};

/// The last value wins, unless an earlier one was final. Throws InputError past a limit.
[[nodiscard]] std::shared_ptr<const Configuration> merge(Layers layers);

/// Layers that merge to the same properties again.
[[nodiscard]] Layers layers_of(const Configuration& configuration);

/// Appends a property that stands in `file`.
void add_entry(PropertyFile& layer, std::string_view file, PropertyEntry entry);
void append_entries(PropertyFile& layer, const PropertyFile& top);

}  // namespace capsched
