#include "commands/check.hpp"

#include "commands/inputs.hpp"

namespace capsched::commands {

CheckResult run_check(const CheckRequest& request, Session& session) {
  const Options options = with_live_defaults(request.options, request.options.conf, session);
  Checked checked = load_checked(options, session);
  return {verdict_on(std::move(checked.diagnostics), options), checked.tree.configuration->scheduler_file};
}

}  // namespace capsched::commands
