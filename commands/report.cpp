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

void add_run(ReportResult& result, const ReportRequest& request, const Options& options, Session& session) {
  sim::Workload workload =
      workload_for(result.checked, *read_workload_document(request.workload, options, session));
  UsageRecorder usage(result.checked.tree.settings.types.size());
  const sim::RunOptions how{
      .until = read_until(request.until),
      .on_usage = [&usage](const sim::UsageChange& change) { usage.add(change); },
      .on_limits = [&usage](Millis at, const QueueTree& tree,
                            const Resolution& figures) { usage.set_limits(at, tree, figures); }};
  const Run& run =
      result.run.emplace(play(std::move(result.checked), std::move(workload), how, options, session));
  result.checked = run.checked;
  result.usage = usage.finish(run.outcome.end);
}

}  // namespace

ReportResult run_report(const ReportRequest& request, Session& session) {
  const Options options = with_live_defaults(
      with_live_defaults(request.options, request.options.conf, session), request.before, session);
  if (request.workload.empty() && !request.until.empty()) refuse_request("--until needs --workload");
  require_conf(options);
  ReportResult result;
  std::optional<Comparison>& change = result.change;
  if (!request.before.empty()) {
    Options old_options = options;
    old_options.conf = request.before;
    change = compare(old_options, {options.conf}, session);
  }
  result.checked = change ? checked_after(*change) : load_checked(options, session);
  if (!request.workload.empty() && result.checked.accepted()) add_run(result, request, options, session);

  Diagnostics diagnostics = change ? change->diagnostics : Diagnostics();
  if (!change || change->after) append(diagnostics, result.checked.diagnostics);
  settle(diagnostics, options);
  result.verdict = verdict_on(std::move(diagnostics), options);
  return result;
}

}  // namespace capsched::commands
