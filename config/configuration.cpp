#include "config/configuration.hpp"

#include <filesystem>
#include <set>

#include "config/property_file.hpp"
#include "core/files.hpp"

namespace capsched {
namespace {

/// Lays files over each other. The last value wins, unless an earlier one was final.
class Merger {
 public:
  explicit Merger(const Environment& environment) { made_->environment = environment; }

  void add_site_file(const std::filesystem::path& path) {
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored)) add(read_file(path), path, made_->site);
  }

  std::shared_ptr<const Configuration> finish(std::string_view xml, const std::string& file) {
    copy_site_properties();
    made_->scheduler_file = file;
    add(xml, file, made_->properties);
    return made_;
  }

 private:
  void add(std::string_view xml, const std::string& file, Properties& properties) {
    PropertyFile read = read_property_file(xml, file, made_->diagnostics);
    for (PropertyEntry& entry : read.entries) {
      if (final_keys_.contains(entry.key)) continue;
      if (entry.is_final) final_keys_.insert(entry.key);
      if (!entry.value) continue;
      properties.set({std::move(entry.key), std::move(*entry.value), read.files[entry.file], entry.line,
                      entry.is_final});
    }
  }

  /// The ResourceManager reads core-site.xml and yarn-site.xml a second time before it makes the
  /// scheduler, so there they win over resource-types.xml.
  void copy_site_properties() {
    for (const Property& property : made_->site.history()) {
      const Property* earlier = made_->properties.find(property.key);
      const bool loses = earlier != nullptr && earlier->file != property.file && !property.is_final &&
                         property.file.ends_with("resource-types.xml");
      if (!loses) made_->properties.set(property);
    }
  }

  std::shared_ptr<Configuration> made_ = std::make_shared<Configuration>();
  std::set<std::string> final_keys_;
};

}  // namespace

std::shared_ptr<const Configuration> load_configuration(const std::string& path,
                                                        const Environment& environment) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_directory(path, ignored)) {
    return parse_configuration(read_file(path), display_name(path), environment);
  }
  const auto in_folder = [&path](const char* name) {
    return (std::filesystem::path(path) / name).lexically_normal();
  };
  const std::string scheduler_file = in_folder("capacity-scheduler.xml");
  const std::string xml = read_file(scheduler_file);
  Merger merger(environment);
  for (const char* name : {"core-site.xml", "yarn-site.xml", "resource-types.xml"})
    merger.add_site_file(in_folder(name));
  return merger.finish(xml, scheduler_file);
}

std::shared_ptr<const Configuration> parse_configuration(std::string_view xml, const std::string& file,
                                                         const Environment& environment) {
  return Merger(environment).finish(xml, file);
}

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
