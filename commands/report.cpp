#include "commands/report.hpp"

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

void add_run(ReportResult& result, const ReportRequest& request, WorkloadInput& input) {
  const Inputs& inputs = input.inputs();
  sim::Workload workload = input.load_for(result.checked).workload;
  input.forget();
  UsageRecorder usage(result.checked.tree.settings.types.size());
  const sim::RunOptions how{
      .on_usage = [&usage](const sim::UsageChange& change) { usage.add(change); },
      .on_limits = [&usage](Millis at, const QueueTree& tree,
                            const Resolution& figures) { usage.set_limits(at, tree, figures); }};
  const Run& run =
      result.run.emplace(play(std::move(result.checked), std::move(workload), request.run, inputs, how));
  result.checked = run.checked;
  result.usage = usage.finish(run.outcome.end);
}

}  // namespace

ReportResult run_report(const ReportRequest& request, Session& session) {
  WorkloadInput input(request.run, inputs_of(request.options, session).with_defaults_of(request.before));
  const Inputs& inputs = input.inputs();
  if (request.run.workload.empty() && !request.run.until.empty()) refuse_request("--until needs --workload");
  if (request.run.workload.empty() && (request.run.shapes_a_workload() || !request.run.scheduler.empty()))
    refuse_request("--scheduler, --from, --to, --scale and --renamed need --workload");
  inputs.require_conf();
  ReportResult result;
  std::optional<Comparison>& change = result.change;
  if (!request.before.empty()) change = compare(inputs.for_conf(request.before), {request.options.conf});
  result.checked = change ? checked_after(*change) : inputs.load();
  if (!request.run.workload.empty() && result.checked.accepted()) add_run(result, request, input);

  Diagnostics diagnostics = change ? change->diagnostics : Diagnostics();
  if (!change || change->after) append(diagnostics, result.checked.diagnostics);
  inputs.settle(diagnostics);
  result.verdict = inputs.verdict_on(std::move(diagnostics));
  return result;
}

}  // namespace capsched::commands
