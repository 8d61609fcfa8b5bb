#include "commands/policy.hpp"

#include "commands/workload_input.hpp"
#include "policy/starting_policy.hpp"

namespace capsched::commands {

PolicyResult run_policy(const PolicyRequest& request, Session& session) {
  WorkloadInput input(request.run, inputs_of(request.options, session));
  const Inputs& inputs = input.inputs();
  request.run.require_workload_for_its_options();
  Checked checked = inputs.load();
  if (!checked.accepted()) return {inputs.verdict_on(checked.diagnostics)};
  std::string yaml = policy::starting_rules(checked, request.options.hadoop);
  if (request.run.workload.empty()) return {inputs.verdict_on(checked.diagnostics), std::move(yaml)};
  sim::Workload workload = input.load_for(checked).workload;
  input.forget();
  const Run run = play(checked, std::move(workload), request.run, inputs);
  return {inputs.verdict_on(run.checked.diagnostics),
          yaml + policy::starting_goals(checked.tree, run.workload, run.outcome)};
}

}  // namespace capsched::commands
