// capsched export: any input as a capacity-scheduler.xml.
#include <algorithm>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/diagnostic_text.hpp"
#include "cli/text_output.hpp"
#include "core/text.hpp"
#include "edit/atomic_write.hpp"
#include "edit/xml_writer.hpp"
#include "forms/forms.hpp"

namespace capsched::cli {
namespace {

/// A form that is one file can hold settings that belong in another.
void note_site_keys(Context& context) {
  const Configuration& files = *context.tree.configuration;
  const auto count = std::ranges::count(files.site.history(), files.scheduler_file, &Property::file);
  if (count == 0) return;
  context.diagnostics.push_back({Severity::kNote,
                                 std::string(code::kInputForm),
                                 "left out: " + count_of(count, "setting") + " for yarn-site.xml",
                                 "",
                                 {files.scheduler_file}});
}

/// Settings that Hadoop would reject are still written, to be mended. A file that it cannot read is not.
int run_export(const Options& options, const std::string& output) {
  Context context = load_context(options);
  const Configuration& files = *context.tree.configuration;
  if (!has_errors(files.diagnostics)) {
    const std::string xml = edit::scheduler_xml(files);
    note_site_keys(context);
    output.empty() || output == "-" ? static_cast<void>(std::fputs(xml.c_str(), stdout))
                                    : edit::write_atomically(output, xml);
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
            {"ambari.txt > capacity-scheduler.xml", "http://rm:8088 -o conf/capacity-scheduler.xml"},
            {"text"}},
           [output](const Options& options) { return run_export(options, *output); })
      .option("-o,--output", "FILE", *output, "The file to write; standard output unless given");
}

}  // namespace capsched::cli
