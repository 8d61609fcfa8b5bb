#include "commands/check.hpp"

#include "commands/policy_gate.hpp"

namespace capsched::commands {

CheckResult run_check(const CheckRequest& request, Session& session) {
  const Inputs inputs = inputs_of(request.options, session);
  PolicyGate gate(inputs);
  Checked checked = inputs.load();
  gate.judge_rules(checked);
  return {gate.apply_to(inputs.verdict_on(std::move(checked.diagnostics))),
          checked.tree.configuration->scheduler_file};
}

}  // namespace capsched::commands
