#include "cli/playing.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>

#include "cli/log.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "plan/durations.hpp"

namespace capsched::cli {
namespace {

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

}  // namespace

std::optional<Millis> read_until(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const Result<Millis> until = parse_duration(text);
  if (!until) throw InputError(code::kBadInput, {}, "--until " + until.error().message, until.error().fix);
  return *until;
}

const Cluster& cluster_to_play_on(const Context& context) {
  if (context.cluster) return *context.cluster;
  throw InputError(code::kBadInput, {}, "a simulation needs a cluster",
                   "give --cluster FILE, or nodes such as --nodes 40x256Gi/64");
}

sim::Workload workload_for(const Context& context, const JsonDocument& document) {
  return sim::read_workload(document, context.tree.settings, cluster_to_play_on(context));
}

Played play(Context& context, sim::Workload workload, std::optional<Millis> until, const Watchers& watchers,
            const Options& options) {
  Played played{std::move(workload)};
  log("read " + count_of(std::ssize(played.workload.apps), "application"));
  ProgressLine progress;
  const sim::RunOptions run{
      .until = until,
      .on_progress = [&](Millis now, std::int64_t allocations) { progress.show(now, allocations); },
      .on_cluster_change = [](Millis now,
                              const std::string& change) { log(fmt::format("at {} ms: {}", now, change)); },
      .on_usage = watchers.on_usage,
      .on_limits = watchers.on_limits};
  played.outcome = sim::simulate(context.tree, cluster_to_play_on(context), played.workload, run);
  log("placed " + count_of(played.outcome.allocations, "container"));

  if (played.outcome.changed_tree) context.tree = *played.outcome.changed_tree;
  // The run reports the nodes that are left out at its end.
  std::erase_if(context.diagnostics,
                [](const Diagnostic& found) { return found.code == code::kNodesLeftOut; });
  append(context.diagnostics, played.outcome.diagnostics);
  settle(context.diagnostics, options);
  return played;
}

}  // namespace capsched::cli
