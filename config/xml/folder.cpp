#include "config/xml/folder.hpp"

#include <filesystem>

#include "config/xml/property_file.hpp"

namespace capsched {
namespace {

std::shared_ptr<const Configuration> with_scheduler_file(Layers layers, std::string_view xml,
                                                         const std::string& file) {
  layers.scheduler_file = file;
  layers.scheduler = read_property_file(xml, file, *layers.environment.files, layers.diagnostics);
  return merge(std::move(layers));
}

}  // namespace

std::string scheduler_file_in(const std::string& folder) {
  return (std::filesystem::path(folder) / "capacity-scheduler.xml").lexically_normal();
}

std::shared_ptr<const Configuration> load_configuration(const std::string& path,
                                                        const Environment& environment) {
  const FileSource& files = *environment.files;
  if (!files.is_folder(path)) return parse_configuration(files.read(path), display_name(path), environment);
  return parse_in_folder(files.read(scheduler_file_in(path)), path, environment);
}

std::shared_ptr<const Configuration> parse_configuration(std::string_view xml, const std::string& file,
                                                         const Environment& environment) {
  return with_scheduler_file({.environment = environment}, xml, file);
}

std::shared_ptr<const Configuration> parse_in_folder(std::string_view xml, const std::string& folder,
                                                     const Environment& environment) {
  const FileSource& files = *environment.files;
  Layers layers{.environment = environment};
  for (const char* name : kSiteFileNames) {
    const std::string file = (std::filesystem::path(folder) / name).lexically_normal();
    if (files.exists(file))
      append_entries(layers.site, read_property_file(files.read(file), file, files, layers.diagnostics));
  }
  return with_scheduler_file(std::move(layers), xml, scheduler_file_in(folder));
}

}  // namespace capsched
