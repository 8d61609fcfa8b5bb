// capsched export: any input as a capacity-scheduler.xml.
#include <algorithm>

#include "analysis/edit/carried_keys.hpp"
#include "analysis/edit/xml_writer.hpp"
#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/diagnostic_text.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "cli/text_output.hpp"
#include "config/gaps.hpp"
#include "config/key_reader.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "rest/codes.hpp"

namespace capsched::cli {
namespace {

/// A file with a key missing or guessed would change the cluster that it is deployed to.
void require_every_value(const Configuration& files) {
  require_scheduler_keys(files, "write a complete file");
  std::vector<std::string> keys;
  for (const Diagnostic& found : files.diagnostics) {
    if (found.code == code::kLiveInferred) keys.emplace_back(short_key(found.where.key));
  }
  if (keys.empty()) return;
  throw InputError(
      code::kLiveKeysUnknown, {files.scheduler_file},
      "cannot write a complete file: --base does not give the running queues, and the ResourceManager "
      "does not publish the keys that would, such as " +
          list_of(keys),
      "give --base the files that the ResourceManager last read");
}

/// Settings that Hadoop would reject are still written, to be mended. A file that it cannot read is not.
int run_export(const Options& options, const std::string& path) {
  Output output(path.empty() ? "-" : path, Output::Kind::kSchedulerFile, options);
  Context context = load_context(options);
  const Configuration& files = *context.tree.configuration;
  require_every_value(files);
  std::erase_if(context.diagnostics,
                [](const Diagnostic& found) { return found.code == code::kLiveSiteUnknown; });
  if (!has_errors(files.diagnostics)) {
    append(context.diagnostics, edit::left_out_of_export(files));
    output.write(edit::scheduler_xml(files));
    output.commit();
  }
  print_diagnostics(context.diagnostics, options, stderr);
  print_line(verdict_line(context.diagnostics, options), stderr);
  return exit_status(context.diagnostics, options);
}

}  // namespace

void define_export(CommandLine& line) {
  const auto output = std::make_shared<std::string>();
  line.add({"export",
            "Write settings in any form as a capacity-scheduler.xml.",
            {"ambari.txt > capacity-scheduler.xml", "http://rm:8088 --base /etc/hadoop/conf -o running.xml"},
            {"text"}},
           [output](const Options& options) { return run_export(options, *output); })
      .option("-o,--output", "FILE", *output, "The file to write; standard output unless given");
}

}  // namespace capsched::cli
