// A folder of its own makes this a translation unit of its own, so a host that loads no file links no XML
// parser.
#include "capsched/load.hpp"

#include "config/formats/forms.hpp"
#include "core/files.hpp"
#include "plan/errors.hpp"

namespace capsched {
namespace {

Result<CapacityPlan> load_from(std::shared_ptr<const FileSource> files, const std::string& folder,
                               const LoadOptions& options) {
  const Environment environment{.variables = {options.environment.begin(), options.environment.end()},
                                .files = std::move(files)};
  return or_error<CapacityPlan>(
      [&] { return CapacityPlan::of(formats::read_folder(folder, environment), options.release); });
}

}  // namespace

Result<CapacityPlan> load_folder(const std::string& folder, const LoadOptions& options) {
  return load_from(local_files(), folder, options);
}

Result<CapacityPlan> load_files(const std::map<std::string, std::string>& files, const LoadOptions& options) {
  return load_from(memory_files(files), ".", options);
}

}  // namespace capsched
