#include "cli/check_command.hpp"

#include "cli/json_output.hpp"
#include "cli/text_output.hpp"

namespace capsched::cli {

int run_check(
    const Options& options) {  // Static, so that the program can exit without taking the tree apart.
  static const Context kContext = load_context(options);
  return report_verdict(kContext, options);
}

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
