// capsched simulate: who runs where and when, and why the rest waits.
#pragma once

#include "commands/log_summary.hpp"
#include "commands/run.hpp"
#include "commands/session.hpp"
#include "commands/verdict.hpp"
#include "simulator/inference/replay_check.hpp"

namespace capsched::commands {

/// Called as a run starts. What it returns is called with each change of usage.
using StartTimeline = std::function<std::function<void(const sim::UsageChange&)>(const ResourceTypes&)>;

struct SimulateRequest {
  Options options;
  RunRequest run;       ///< its scheduler may be "both"
  std::string compare;  ///< another configuration, to run the workload under too
  bool saturate = false;
  std::string app;  ///< a name or an id
  // Both or neither, for the run under `options.conf`. They may throw InputError.
  StartTimeline start_timeline;
  std::function<void()> end_timeline;
};

/// What a leaf holds on a label when demand has no end.
struct SaturatedLeaf {
  static constexpr int kManyUsers = 100;

  QueueId leaf{};
  LabelId label{};
  Resources alone;       ///< with many users, while the other leaves are idle
  Resources user_alone;  ///< the same with one user
  Resources busy;        ///< with many users in every leaf
  Resources user_busy;   ///< the same with one user in each
};

struct Saturation {
  Checked checked;
  std::vector<SaturatedLeaf> leaves;  ///< label by label
  sim::SchedulerChoice scheduler;
};

/// It has a saturation or a run, unless one of the configurations is rejected: the verdict is then on that.
struct SimulateResult {
  Verdict verdict;
  std::optional<Saturation> saturation;
  std::optional<Run> run;
  std::optional<Run> other;          ///< under the configuration to compare with, or the other scheduler
  bool compares_schedulers = false;  ///< `run` is stock and `other` capsched, on one configuration
  bool judges_other = false;         ///< it is `other` that is held to the policy
  std::optional<Saturation> other_saturation;  ///< then capsched's, and `saturation` is stock's
  std::optional<std::size_t> app;  ///< whose story to tell: its position in the workload of either run
  std::optional<LogSummary> log;   ///< if the workload is a log's
  /// Then also this: of a run under the first configuration and its default scheduler, at the log's own load.
  std::optional<sim::ReplayCheck> check;
};

[[nodiscard]] SimulateResult run_simulate(const SimulateRequest& request, Session& session);

}  // namespace capsched::commands
