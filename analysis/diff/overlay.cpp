#include "analysis/diff/overlay.hpp"

#include "engine/refresh/reread.hpp"

namespace capsched::diff {

std::shared_ptr<const Configuration> with_settings(
    const Configuration& files, const std::vector<std::pair<std::string, std::string>>& settings) {
  const std::shared_ptr<Configuration> made = without_properties(files, files.site);
  for (const Property& property : files.properties.history()) made->properties.set(property);
  for (const auto& [key, value] : settings) made->properties.set({key, value, files.scheduler_file});
  return made;
}

std::shared_ptr<const Configuration> in_folder(const Configuration& file, const Configuration& folder) {
  const std::shared_ptr<Configuration> made = without_properties(file, folder.site);
  for (const Property& property : folder.properties.history()) {
    if (is_from_site(folder, property)) made->properties.set(property);
  }
  for (const Property& property : file.properties.history()) {
    const Property* earlier = made->site.find(property.key);
    if (earlier == nullptr || !earlier->is_final) made->properties.set(property);
  }
  return made;
}

}  // namespace capsched::diff
