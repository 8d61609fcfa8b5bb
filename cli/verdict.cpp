#include "cli/verdict.hpp"

#include "cli/ci_output.hpp"
#include "cli/diagnostic_text.hpp"
#include "cli/json_output.hpp"
#include "cli/text_output.hpp"

namespace capsched::cli {

int report_verdict(const Context& context, const Options& options) {
  if (options.json()) {
    JsonWriter json(stdout);
    begin_result(json, options.version(), context.diagnostics);
    json.end_object();
  } else if (options.format == "sarif") {
    write_sarif(context.diagnostics, context.tree.configuration->scheduler_file, options);
  } else {
    options.format == "github" ? print_annotations(context.diagnostics, options)
                               : print_diagnostics(context.diagnostics, options);
    print_line(verdict_line(context.diagnostics, options));
  }
  return exit_status(context.diagnostics, options);
}

}  // namespace capsched::cli
