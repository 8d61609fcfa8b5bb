// Files that have been read, in whatever form, and are yet to be laid over each other.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/configuration.hpp"
#include "config/property_file.hpp"

namespace capsched {

struct Layers {
  std::vector<PropertyFile> site;       ///< such as yarn-site.xml, the lowest first
  std::vector<PropertyFile> scheduler;  ///< these lie over all of those
  std::string scheduler_file;
  Environment environment;
  Diagnostics diagnostics;  ///< of the reading
};

/// The last value wins, unless an earlier one was final. Throws InputError past a limit.
[[nodiscard]] std::shared_ptr<const Configuration> merge(Layers layers);

/// One layer of each kind, which merge to the same properties again.
[[nodiscard]] Layers layers_of(const Configuration& configuration);

/// Appends a property that stands in `file`.
void add_entry(PropertyFile& layer, std::string_view file, PropertyEntry entry);

}  // namespace capsched
