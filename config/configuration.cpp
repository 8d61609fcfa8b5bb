// Apart from the reading of files, so that a host that reads none links no XML parser.
#include "config/configuration.hpp"

namespace capsched {

std::shared_ptr<const Configuration> adopt_properties(const std::vector<Property>& properties) {
  auto made = std::make_shared<Configuration>();
  for (const Property& property : properties) {
    made->properties.set(property);
    if (!property.key.starts_with("yarn.scheduler.capacity.root.")) made->site.set(property);
  }
  if (!properties.empty()) made->scheduler_file = properties.back().file;
  return made;
}

}  // namespace capsched
