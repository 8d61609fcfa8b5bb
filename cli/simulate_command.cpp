// capsched simulate: who runs where and when, and why the rest waits.
#include <fmt/core.h>
#include <unistd.h>

#include <chrono>

#include "cli/commands.hpp"
#include "cli/log.hpp"
#include "cli/simulate_output.hpp"
#include "cli/verdict.hpp"
#include "core/diagnostic_list.hpp"
#include "core/files.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "sim/durations.hpp"

namespace capsched::cli {
namespace {

struct SimulateOptions {
  std::string workload;
  std::string until;  ///< such as "100s"; empty for no end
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
    const std::string line = fmt::format("simulating: at {}, {} placed", sim::describe_duration(now),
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
  const Result<Millis> until = sim::parse_duration(text);
  if (!until) throw InputError(code::kBadInput, {}, "--until " + until.error().message, until.error().fix);
  return *until;
}

sim::Workload load_workload(const std::string& file, const Context& context) {
  const JsonDocument document(read_file(file), display_name(file));
  sim::Workload workload = sim::read_workload(document, context.tree.settings, *context.cluster);
  log("read " + count_of(std::ssize(workload.apps), "application"));
  return workload;
}

sim::Outcome play(const Context& context, const sim::Workload& workload, std::optional<Millis> until) {
  ProgressLine progress;
  const sim::RunOptions options{
      .until = until,
      .on_progress = [&](Millis now, std::int64_t allocations) { progress.show(now, allocations); },
      .on_cluster_change = [](Millis now,
                              const std::string& change) { log(fmt::format("at {} ms: {}", now, change)); }};
  return sim::simulate(context.tree, *context.cluster, workload, options);
}

int run_simulate(const Options& options, const SimulateOptions& simulate) {
  const std::optional<Millis> until = read_until(simulate.until);
  Context context = load_context(options);
  if (!context.accepted()) return report_verdict(context, options);
  if (!context.cluster) {
    throw InputError(code::kBadInput, {}, "a simulation needs a cluster",
                     "give --cluster FILE, or nodes such as --nodes 40x256Gi/64");
  }
  const sim::Workload workload = load_workload(simulate.workload, context);
  const sim::Outcome outcome = play(context, workload, until);
  log("placed " + count_of(outcome.allocations, "container"));

  if (outcome.changed_tree) context.tree = *outcome.changed_tree;
  // The run reports the nodes that are left out at its end.
  std::erase_if(context.diagnostics,
                [](const Diagnostic& found) { return found.code == code::kNodesLeftOut; });
  append(context.diagnostics, outcome.diagnostics);
  settle(context.diagnostics, options);
  const Run run{context, workload, outcome};
  options.json ? write_run(run, options) : print_run(run, options);
  return exit_status(context.diagnostics, options);
}

}  // namespace

void define_simulate(CommandLine& line) {
  const auto simulate = std::make_shared<SimulateOptions>();
  line.add("simulate", "Who runs where and when, and why does the rest wait?",
           [simulate](const Options& options) { return run_simulate(options, *simulate); })
      .required("--workload", "FILE", simulate->workload, "The applications and events, as JSON")
      .option("--until", "TIME", simulate->until, "Stop at this virtual time, such as 100s or 2h");
}

}  // namespace capsched::cli
