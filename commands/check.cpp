#include "commands/check.hpp"

#include "commands/inputs.hpp"

namespace capsched::commands {

CheckResult run_check(const CheckRequest& request, Session& session) {
  const Inputs inputs = inputs_of(request.options, session);
  Checked checked = inputs.load();
  return {verdict_on(std::move(checked.diagnostics), inputs.options),
          checked.tree.configuration->scheduler_file};
}

}  // namespace capsched::commands
