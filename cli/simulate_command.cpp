// capsched simulate: who runs where and when, and why the rest waits.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <tuple>

#include "cli/commands.hpp"
#include "cli/log.hpp"
#include "cli/simulate_output.hpp"
#include "cli/simulate_timeline.hpp"
#include "cli/verdict.hpp"
#include "core/diagnostic_list.hpp"
#include "core/files.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "host/durations.hpp"

namespace capsched::cli {
namespace {

struct SimulateOptions {
  std::string workload;
  std::string until;  ///< such as "100s"; empty for no end
  std::string compare;
  std::string timeline;
  bool saturate = false;
};

/// One line on standard error that rewrites itself, if that is a terminal and the run is long.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(Millis now, std::int64_t allocations) {
    if (!is_terminal_ || Clock::now() < due_) return;
    due_ = Clock::now() + std::chrono::milliseconds(200);
    clear();
    const std::string line = fmt::format("simulating: at {}, {} placed", describe_duration(now),
                                         count_of(allocations, "container"));
    std::fputs(line.c_str(), stderr);
    is_shown_ = true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void clear() const {
    if (is_shown_) std::fputs("\r\x1b[K", stderr);
  }

  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  bool is_shown_ = false;
  Clock::time_point due_ = Clock::now() + std::chrono::seconds(1);
};

std::optional<Millis> read_until(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const Result<Millis> until = parse_duration(text);
  if (!until) throw InputError(code::kBadInput, {}, "--until " + until.error().message, until.error().fix);
  return *until;
}

sim::Workload workload_for(const Context& context, const JsonDocument& document) {
  return sim::read_workload(document, context.tree.settings, context.cluster.value());
}

JsonDocument read_document(const std::string& file) {
  const std::string bytes = read_file(file);
  if (trim(bytes).starts_with('<')) {
    throw InputError(code::kBadInput, {display_name(file), 1}, "this is XML, and a workload is JSON",
                     "save the reply with curl -H 'Accept: application/json'");
  }
  return {bytes, display_name(file)};
}

/// A workload and its outcome under one configuration.
struct Played {
  sim::Workload workload;
  sim::Outcome outcome;
};

/// Leaves the run's diagnostics and last tree in `context`.
Played play(Context& context, sim::Workload workload, const SimulateOptions& simulate,
            const Options& options) {
  Played played{std::move(workload)};
  log("read " + count_of(std::ssize(played.workload.apps), "application"));
  ProgressLine progress;
  sim::RunOptions run{
      .until = read_until(simulate.until),
      .on_progress = [&](Millis now, std::int64_t allocations) { progress.show(now, allocations); },
      .on_cluster_change = [](Millis now,
                              const std::string& change) { log(fmt::format("at {} ms: {}", now, change)); }};
  std::optional<Timeline> timeline;
  if (!simulate.timeline.empty()) {
    Timeline& file = timeline.emplace(simulate.timeline, context.tree.settings.types);
    run.on_usage = [&file](const sim::UsageChange& change) { file.add(change); };
  }
  played.outcome = sim::simulate(context.tree, context.cluster.value(), played.workload, run);
  if (timeline) timeline->flush();
  log("placed " + count_of(played.outcome.allocations, "container"));

  if (played.outcome.changed_tree) context.tree = *played.outcome.changed_tree;
  // The run reports the nodes that are left out at its end.
  std::erase_if(context.diagnostics,
                [](const Diagnostic& found) { return found.code == code::kNodesLeftOut; });
  append(context.diagnostics, played.outcome.diagnostics);
  settle(context.diagnostics, options);
  return played;
}

int run_comparison(Context& context, const SimulateOptions& simulate, const Options& options) {
  Options for_other = options;
  for_other.conf = simulate.compare;
  Context other = load_context(for_other);
  if (!other.accepted()) return report_verdict(other, options);
  const JsonDocument document = read_document(simulate.workload);
  const Played first = play(context, workload_for(context, document), simulate, options);
  const Played second = play(other, workload_for(other, document), {.until = simulate.until}, options);
  const Run run{context, first.workload, first.outcome};
  const Run other_run{other, second.workload, second.outcome};
  options.json ? write_run(run, &other_run, options) : print_comparison(run, other_run, options);
  return std::max(exit_status(context.diagnostics, options), exit_status(other.diagnostics, options));
}

int run_saturation(const Context& context, const Options& options) {
  if (options.json) {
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
  Context context = load_context(options);
  if (!context.accepted()) return report_verdict(context, options);
  if (!context.cluster) {
    throw InputError(code::kBadInput, {}, "a simulation needs a cluster",
                     "give --cluster FILE, or nodes such as --nodes 40x256Gi/64");
  }
  if (simulate.saturate) return run_saturation(context, options);
  if (!simulate.compare.empty()) return run_comparison(context, simulate, options);
  // The parsed file is freed before the run.
  sim::Workload workload = workload_for(context, read_document(simulate.workload));
  const Played played = play(context, std::move(workload), simulate, options);
  const Run run{context, played.workload, played.outcome};
  options.json ? write_run(run, nullptr, options) : print_run(run, options);
  return exit_status(context.diagnostics, options);
}

}  // namespace

void define_simulate(CommandLine& line) {
  const auto simulate = std::make_shared<SimulateOptions>();
  line.add("simulate", "Who runs where and when, and why does the rest wait?",
           [simulate](const Options& options) { return run_simulate(options, *simulate); })
      .flag("--saturate", simulate->saturate, "With no workload: what each leaf and one user can reach")
      .option("--workload", "FILE", simulate->workload,
              "The applications and events, or a saved /ws/v1/cluster/apps")
      .option("--until", "TIME", simulate->until, "Stop at this virtual time, such as 100s or 2h")
      .option("--compare", "CONF", simulate->compare,
              "Run the workload under this configuration too, and compare")
      .option("--timeline", "FILE", simulate->timeline,
              "Write each queue's usage over time: CSV, or JSON lines to *.jsonl");
}

}  // namespace capsched::cli
