#include "commands/check.hpp"

#include "commands/inputs.hpp"

namespace capsched::commands {

CheckResult run_check(const CheckRequest& request, Session& session) {
  const Inputs inputs = inputs_of(request.options, session);
  Checked checked = inputs.load();
  return {inputs.verdict_on(std::move(checked.diagnostics)), checked.tree.configuration->scheduler_file};
}

}  // namespace capsched::commands
