#include "tuning/problem.hpp"

#include "config/layers.hpp"

namespace capsched::tuning {

std::string Problem::file_for(const std::string& key) const {
  const Configuration& files = *given.tree.configuration;
  if (policy.fixes(key)) return "";
  const Property* typed = files.properties.find(key);
  if (typed == nullptr) return key.starts_with(kSchedulerPrefix) ? files.scheduler_file : site_file;
  const bool is_ours = typed->file == files.scheduler_file || typed->file == site_file;
  return is_ours && !typed->is_final && typed->value.find("${") == std::string::npos
             ? std::string(typed->file)
             : "";
}

StartUp Problem::start_with(const Settings& settings) const {
  Layers layers = layers_of(*given.tree.configuration);
  for (const auto& [key, value] : settings) {
    const std::string file = file_for(key);
    add_entry(file == site_file ? layers.site : layers.scheduler, file, {key, value});
  }
  StartUp started = start_up(merge(std::move(layers)), given.tree.settings.version);
  started.tree.settings.legacy_mode_on_class_path = given.tree.settings.legacy_mode_on_class_path;
  return started;
}

}  // namespace capsched::tuning
