#include "commands/report.hpp"

#include "commands/inputs.hpp"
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

void add_run(ReportResult& result, const ReportRequest& request, const Inputs& inputs) {
  sim::Workload workload = workload_for(result.checked, *inputs.read_workload_document(request.run.workload.front()));
  UsageRecorder usage(result.checked.tree.settings.types.size());
  const sim::RunOptions how{
      .on_usage = [&usage](const sim::UsageChange& change) { usage.add(change); },
      .on_limits = [&usage](Millis at, const QueueTree& tree,
                            const Resolution& figures) { usage.set_limits(at, tree, figures); }};
  const Run& run = result.run.emplace(play(std::move(result.checked), std::move(workload), request.run, inputs, how));
  result.checked = run.checked;
  result.usage = usage.finish(run.outcome.end);
}

}  // namespace

ReportResult run_report(const ReportRequest& request, Session& session) {
  const Inputs inputs = inputs_of(request.options, session).with_defaults_of(request.before);
  if (request.run.workload.empty() && !(request.run.until + request.run.scheduler).empty()) refuse_request("--until and --scheduler need --workload");
  inputs.require_conf();
  ReportResult result;
  std::optional<Comparison>& change = result.change;
  if (!request.before.empty()) change = compare(inputs.for_conf(request.before), {request.options.conf});
  result.checked = change ? checked_after(*change) : inputs.load();
  if (!request.run.workload.empty() && result.checked.accepted()) add_run(result, request, inputs);

  Diagnostics diagnostics = change ? change->diagnostics : Diagnostics();
  if (!change || change->after) append(diagnostics, result.checked.diagnostics);
  inputs.settle(diagnostics);
  result.verdict = inputs.verdict_on(std::move(diagnostics));
  return result;
}

}  // namespace capsched::commands
