// capsched simulate: who runs where and when, and why the rest waits.
#include <algorithm>
#include <tuple>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/playing.hpp"
#include "cli/simulate_output.hpp"
#include "cli/simulate_timeline.hpp"
#include "cli/verdict.hpp"
#include "core/input_error.hpp"

namespace capsched::cli {
namespace {

struct SimulateOptions {
  std::string workload;
  std::string until;  ///< such as "100s"; empty for no end
  std::string compare;
  std::string timeline;
  bool saturate = false;
};

Played play_with_timeline(Context& context, sim::Workload workload, std::optional<Timeline>& timeline,
                          const SimulateOptions& simulate, const Options& options) {
  const std::optional<Millis> until = read_until(simulate.until);
  if (!timeline) return play(context, std::move(workload), until, {}, options);
  timeline->begin(context.tree.settings.types);
  Played played = play(context, std::move(workload), until,
                       {[&timeline](const sim::UsageChange& change) { timeline->add(change); }}, options);
  timeline->end();
  return played;
}

int run_comparison(Context& context, std::optional<Timeline>& timeline, const SimulateOptions& simulate,
                   const Options& options) {
  Options for_other = options;
  for_other.conf = simulate.compare;
  Context other = load_context(for_other);
  if (!other.accepted()) return report_verdict(other, options);
  const auto document = read_workload_document(simulate.workload, options);
  const Played first =
      play_with_timeline(context, workload_for(context, *document), timeline, simulate, options);
  const Played second = play(other, workload_for(other, *document), read_until(simulate.until), {}, options);
  const Run run{context, first.workload, first.outcome};
  const Run other_run{other, second.workload, second.outcome};
  options.json() ? write_run(run, &other_run, options) : print_comparison(run, other_run, options);
  return std::max(exit_status(context.diagnostics, options), exit_status(other.diagnostics, options));
}

int run_saturation(const Context& context, const Options& options) {
  if (options.json()) {
    write_saturation(context, options);
    return exit_status(context.diagnostics, options);
  }
  print_saturation(context);
  return report_verdict(context, options);
}

void check_call(const SimulateOptions& simulate) {
  std::ignore = read_until(simulate.until);
  if (!simulate.saturate && simulate.workload.empty())
    throw InputError(code::kBadInput, {}, "--workload is required", "give --workload FILE, or --saturate");
  if (simulate.saturate &&
      !(simulate.workload + simulate.until + simulate.compare + simulate.timeline).empty())
    throw InputError(code::kBadInput, {}, "--saturate takes no --workload, --until, --compare or --timeline");
}

int run_simulate(const Options& options, const SimulateOptions& simulate) {
  check_call(simulate);
  std::optional<Timeline> timeline;
  if (!simulate.timeline.empty()) timeline.emplace(simulate.timeline, options);
  Context context = load_context(options);
  if (!context.accepted()) return report_verdict(context, options);
  std::ignore = cluster_to_play_on(context);
  if (simulate.saturate) return run_saturation(context, options);
  if (!simulate.compare.empty()) return run_comparison(context, timeline, simulate, options);
  // The parsed file is freed before the run.
  sim::Workload workload = workload_for(context, *read_workload_document(simulate.workload, options));
  const Played played = play_with_timeline(context, std::move(workload), timeline, simulate, options);
  const Run run{context, played.workload, played.outcome};
  options.json() ? write_run(run, nullptr, options) : print_run(run, options);
  return exit_status(context.diagnostics, options);
}

}  // namespace

void define_simulate(CommandLine& line) {
  const auto simulate = std::make_shared<SimulateOptions>();
  line.add({"simulate",
            "Who runs where and when, and why does the rest wait?",
            {"conf --nodes 40x256Gi/64 --saturate",
             "conf --cluster cluster.json --workload workload.json --until 2h",
             "http://rm:8088 --workload http://rm:8088 --compare ./conf"}},
           [simulate](const Options& options) { return run_simulate(options, *simulate); })
      .flag("--saturate", simulate->saturate, "With no workload: what each leaf and one user can reach")
      .option("--workload", "FILE", simulate->workload,
              "The applications and events, a saved /ws/v1/cluster/apps, or a URL")
      .option("--until", "TIME", simulate->until, "Stop at this virtual time, such as 100s or 2h")
      .option("--compare", "CONF", simulate->compare,
              "Run the workload under this configuration too, and compare")
      .option("--timeline", "FILE", simulate->timeline,
              "Write each queue's usage over time: CSV, or JSON lines to *.jsonl; - for standard output");
}

}  // namespace capsched::cli
