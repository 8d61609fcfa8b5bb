#include "commands/export.hpp"

#include "analysis/edit/carried_keys.hpp"
#include "analysis/edit/xml_writer.hpp"
#include "commands/inputs.hpp"
#include "config/gaps.hpp"
#include "core/diagnostic_list.hpp"
#include "rest/codes.hpp"
#include "rest/live_tree.hpp"

namespace capsched::commands {
namespace {

/// A file with a key missing or guessed would change the cluster that it is deployed to.
void require_every_value(const Configuration& files) {
  require_scheduler_keys(files, "write a complete file");
  std::vector<std::string> keys;
  for (const Diagnostic& found : files.diagnostics) {
    if (found.code == code::kLiveInferred) keys.push_back(found.where.key);
  }
  if (keys.empty()) return;
  throw InputError(
      code::kLiveKeysUnknown, {files.scheduler_file},
      "cannot write a complete file: --base does not give the running queues, and the ResourceManager "
      "does not publish the keys that would, such as " +
          rest::list_of_keys(keys),
      "give --base the files that the ResourceManager last read");
}

}  // namespace

ExportResult run_export(const ExportRequest& request, Session& session) {
  const Inputs inputs = inputs_of(request.options, session);
  Checked checked = inputs.load();
  const Configuration& files = *checked.tree.configuration;
  require_every_value(files);
  std::erase_if(checked.diagnostics,
                [](const Diagnostic& found) { return found.code == code::kLiveSiteUnknown; });
  if (has_errors(files.diagnostics)) return {inputs.verdict_on(std::move(checked.diagnostics))};
  append(checked.diagnostics, edit::left_out_of_export(files));
  return {inputs.verdict_on(std::move(checked.diagnostics)), edit::scheduler_xml(files)};
}

}  // namespace capsched::commands
