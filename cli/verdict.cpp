#include "cli/verdict.hpp"

#include "cli/json_output.hpp"
#include "cli/text_output.hpp"

namespace capsched::cli {

int report_verdict(const Context& context, const Options& options) {
  if (options.json) {
    JsonWriter json(stdout);
    begin_result(json, options.version(), context.diagnostics);
    json.end_object();
  } else {
    print_diagnostics(context.diagnostics, options);
    print_verdict(context.diagnostics, options);
  }
  return exit_status(context.diagnostics, options);
}

}  // namespace capsched::cli
