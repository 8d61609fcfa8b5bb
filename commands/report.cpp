#include "commands/report.hpp"

#include "commands/policy_gate.hpp"
#include "commands/workload_input.hpp"
#include "core/diagnostic_list.hpp"

namespace capsched::commands {
namespace {

/// The files as they stand after the refresh or, if there is no such tree, only their name.
Checked checked_after(const Comparison& change) {
  if (!change.after) return {.tree = {change.new_files}, .diagnostics = change.diagnostics};
  Checked after = *change.after;
  after.diagnostics.clear();
  return after;
}

void add_run(ReportResult& result, const ReportRequest& request, WorkloadInput& input, PolicyGate& gate) {
  const Inputs& inputs = input.inputs();
  sim::Workload workload = input.load_for(result.checked).workload;
  input.forget();
  const std::vector<policy::Target> targets = gate.targets_in(result.checked, workload);
  UsageRecorder usage(result.checked.tree.settings.types.size());
  const sim::RunOptions how{
      .on_usage = [&usage](const sim::UsageChange& change) { usage.add(change); },
      .on_limits = [&usage](Millis at, const QueueTree& tree,
                            const Resolution& figures) { usage.set_limits(at, tree, figures); }};
  const Run& run =
      result.run.emplace(play(std::move(result.checked), std::move(workload), request.run, inputs, how));
  gate.judge_goals(targets, run);
  result.checked = run.checked;
  result.usage = usage.finish(run.outcome.end);
}

}  // namespace

ReportResult run_report(const ReportRequest& request, Session& session) {
  WorkloadInput input(request.run, inputs_of(request.options, session, request.before));
  const Inputs& inputs = input.inputs();
  request.run.require_workload_for_its_options();
  PolicyGate gate(inputs);
  inputs.require_conf();
  ReportResult result;
  std::optional<Comparison>& change = result.change;
  if (!request.before.empty()) change = compare(inputs.for_conf(request.before), {request.options.conf});
  result.checked = change ? checked_after(*change) : inputs.load();
  gate.judge_rules(result.checked);
  if (!request.run.workload.empty() && result.checked.accepted()) add_run(result, request, input, gate);

  Diagnostics diagnostics = change ? change->diagnostics : Diagnostics();
  if (!change || change->after) append(diagnostics, result.checked.diagnostics);
  inputs.settle(diagnostics);
  result.verdict = gate.apply_to(inputs.verdict_on(std::move(diagnostics)));
  return result;
}

}  // namespace capsched::commands
