// capsched report: the queues, their problems, a change and a simulation, on one page.
#include "cli/commands.hpp"
#include "cli/diagnostic_text.hpp"
#include "cli/diff_output.hpp"
#include "cli/inputs.hpp"
#include "cli/json_output.hpp"
#include "cli/output.hpp"
#include "cli/playing.hpp"
#include "cli/report_page.hpp"
#include "cli/text_output.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"

namespace capsched::cli {
namespace {

struct ReportOptions {
  std::string output;
  std::string before;
  std::string workload;
  std::string until;
};

void check_report_call(const ReportOptions& report) {
  if (report.workload.empty() && !report.until.empty())
    throw InputError(code::kBadInput, {}, "--until needs --workload");
  if (report.output.ends_with(".xml") || report.output.ends_with(".json"))
    throw InputError(code::kBadInput, {report.output},
                     "the report is a web page, and would replace this file", "name it FILE.html");
}

/// The files as they stand after the refresh or, if there is no such tree, only their name.
Context context_after(const DiffResult& change) {
  if (!change.after) return {.tree = {change.new_files}, .diagnostics = change.diagnostics};
  Context after = *change.after;
  after.diagnostics.clear();
  return after;
}

void announce(const std::string& output, const Diagnostics& diagnostics, const std::string& verdict,
              const Options& options) {
  if (options.json()) {
    JsonWriter json(stdout);
    begin_result(json, options.version(), diagnostics);
    json.field("file", output).end_object();
    return;
  }
  print_line(verdict);
  print_line("Wrote " + output + ".");
}

int run_report(const Options& options, const ReportOptions& report) {
  check_report_call(report);
  Output output(report.output, Output::Kind::kOther, options);
  std::optional<DiffResult> change;
  if (!report.before.empty()) change = compare({report.before, configuration_path(options)}, options);
  Context context = change ? context_after(*change) : load_context(options);

  UsageCurves usage(context.tree.settings.types.size());
  std::optional<Played> played;
  if (!report.workload.empty() && context.accepted()) {
    const Watchers watchers{[&usage](const sim::UsageChange& one) { usage.add(one); },
                            [&usage](Millis at, const QueueTree& tree, const Resolution& resolution) {
                              usage.set_limits(at, tree, resolution);
                            }};
    played = play(context, workload_for(context, *read_workload_document(report.workload, options)),
                  read_until(report.until), watchers, options);
    // The run may have made queues, or reloaded them.
    if (played->outcome.changed_tree) context.resolution = played->outcome.resolution;
  }
  if (change && change->after) append(change->diagnostics, context.diagnostics);
  Diagnostics& diagnostics = change ? change->diagnostics : context.diagnostics;
  settle(diagnostics, options);

  const std::string verdict =
      change ? diff_verdict_line(*change, options) : verdict_line(diagnostics, options);
  const std::string page = report_page({context, diagnostics, verdict, change ? &*change : nullptr,
                                        played ? &usage : nullptr, played ? &*played : nullptr},
                                       options);
  output.write(page);
  output.commit();
  if (!output.is_standard_output()) announce(report.output, diagnostics, verdict, options);
  return exit_status(diagnostics, options);
}

}  // namespace

void define_report(CommandLine& line) {
  const auto report = std::make_shared<ReportOptions>();
  line.add({"report",
            "Write the queues, their problems, a change or a simulation as one web page.",
            {"conf --nodes 40x256Gi/64 -o report.html", "./conf --before http://rm:8088 -o change.html",
             "conf --cluster cluster.json --workload workload.json -o run.html"}},
           [report](const Options& options) {
             return run_report(with_live_defaults(options, report->before), *report);
           })
      .required("-o,--output", "FILE", report->output, "The HTML file to write, or -")
      .option("--before", "OLD", report->before, "Show the change from this configuration, as diff does")
      .option("--workload", "FILE", report->workload, "Show the usage over a simulation of this workload")
      .option("--until", "TIME", report->until, "Stop the simulation at this virtual time");
}

}  // namespace capsched::cli
