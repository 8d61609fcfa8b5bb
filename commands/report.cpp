#include "commands/report.hpp"

#include "commands/policy_gate.hpp"
#include "commands/workload_input.hpp"
#include "core/diagnostic_list.hpp"
#include "core/text.hpp"

namespace capsched::commands {
namespace {

/// The files as they stand after the refresh or, if there is no such tree, only their name.
Checked checked_after(const Comparison& change) {
  if (!change.after) return {.tree = {change.new_files}, .diagnostics = change.diagnostics};
  Checked after = *change.after;
  after.diagnostics.clear();
  return after;
}

RecordedRun record(Checked checked, sim::Workload workload, const RunRequest& request, const Inputs& inputs) {
  UsageRecorder usage(checked.tree.settings.types.size());
  const sim::RunOptions how{
      .on_usage = [&usage](const sim::UsageChange& change) { usage.add(change); },
      .on_pending = [&usage](const sim::PendingChange& change) { usage.add(change); },
      .on_limits = [&usage](Millis at, const QueueTree& tree,
                            const Resolution& figures) { usage.set_limits(at, tree, figures); }};
  Run run = play(std::move(checked), std::move(workload), request, inputs, how);
  UsageHistory history = usage.finish(run.outcome.end);
  return {std::move(run), std::move(history)};
}

/// The old side goes first, as in simulate --compare: it says what a short queue name means.
void add_run_before(ReportResult& result, Checked before, const RunRequest& request, WorkloadInput& input) {
  try {
    sim::Workload workload = input.load_for(before).workload;
    result.run_before = record(std::move(before), std::move(workload), request, input.inputs());
  } catch (const InputError& error) {
    result.why_not_before = error.diagnostic();
  }
}

void add_runs(ReportResult& result, const RunRequest& request, WorkloadInput& input, PolicyGate& gate) {
  if (result.change) add_run_before(result, result.change->before, request, input);
  sim::Workload workload = input.load_for(result.checked).workload;
  input.forget();
  const std::vector<policy::Target> targets = gate.targets_in(result.checked, workload);
  const Run& run =
      result.run.emplace(record(std::move(result.checked), std::move(workload), request, input.inputs())).run;
  gate.judge_goals(targets, run);
  if (result.run_before) gate.compare_with(result.run_before->run);
  result.checked = run.checked;
}

std::string nodes_from(const Options& options) {
  std::vector<std::string> parts = options.nodes;
  if (!options.cluster_file.empty())
    parts.insert(parts.begin(), masked_url(display_name(options.cluster_file)));
  const std::string nodes = list_of(parts, parts.size());
  return options.without.empty() ? nodes
                                 : nodes + ", without " + list_of(options.without, options.without.size());
}

}  // namespace

ReportResult run_report(const ReportRequest& request, Session& session) {
  WorkloadInput input(request.run, inputs_of(request.options, session, request.before));
  const Inputs& inputs = input.inputs();
  request.run.require_workload_for_its_options();
  PolicyGate gate(inputs);
  inputs.require_conf();
  ReportResult result{.nodes_from = nodes_from(inputs.options)};
  std::optional<Comparison>& change = result.change;
  if (!request.before.empty()) change = compare(inputs.for_conf(request.before), {request.options.conf});
  result.checked = change ? checked_after(*change) : inputs.load();
  gate.judge_rules(result.checked);
  if (!request.run.workload.empty() && result.checked.accepted()) add_runs(result, request.run, input, gate);

  Diagnostics diagnostics = change ? change->diagnostics : Diagnostics();
  if (!change || change->after) append(diagnostics, result.checked.diagnostics);
  inputs.settle(diagnostics);
  result.verdict = gate.apply_to(inputs.verdict_on(std::move(diagnostics)));
  return result;
}

}  // namespace capsched::commands
