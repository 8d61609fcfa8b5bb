// Plays a workload, for simulate and report.
#pragma once

#include "commands/inputs.hpp"
#include "commands/load_options.hpp"
#include "simulator/simulation.hpp"

namespace capsched::commands {

/// What to play, and how. Each field is as it is typed for the flag of its name.
struct RunRequest {
  std::vector<std::string> workload;  ///< one JSON file or URL, or any number of logs
  std::string until;                  ///< such as "100s"; "" for no end
  std::string scheduler;              ///< "" for the default
  std::int64_t seed = 0;
  LoadOptions load;
  std::vector<std::string> renamed;  ///< OLD=NEW

  [[nodiscard]] bool shapes_a_workload() const {
    return load.has_window() || !load.scale.empty() || !renamed.empty();
  }
  /// For a command that can do without a run. Throws InputError.
  void require_workload_for_its_options() const;
};

/// One workload's outcome under one configuration.
struct Run {
  Checked checked;  ///< has a cluster, the run's diagnostics and its last tree
  sim::Workload workload;
  sim::Outcome outcome;
  std::string why_scheduler;  ///< a clause, such as "the workload has a gang"

  /// The average over the run, as a share of what the cluster had on average.
  [[nodiscard]] double utilisation(std::size_t type) const;
  /// The leaves whose containers wait at the end, while they hold nothing or are below their guarantee.
  [[nodiscard]] std::vector<std::string> starved_queues() const;
  [[nodiscard]] std::int64_t apps_in(sim::AppState state) const;
};

/// Such as rm.log, rm.log.3 or rm-2030-01-07.gz. No configuration is.
[[nodiscard]] bool is_named_like_a_log(const std::string& path, const FileSource& files);

// These throw InputError.
/// Reads --until; "" is no end.
[[nodiscard]] std::optional<Millis> read_until(const std::string& typed);
const Cluster& require_cluster(const Checked& checked);
/// Reads --scheduler, but not its "both".
[[nodiscard]] sim::SchedulerChoice choose_scheduler(std::string_view typed, const QueueTree& tree,
                                                    const sim::Workload& workload);
/// `how` has the observers of the run. The session supplies its log and progress, and `request` the rest.
[[nodiscard]] Run play(Checked checked, sim::Workload workload, const RunRequest& request,
                       const Inputs& inputs, sim::RunOptions how = {});

}  // namespace capsched::commands
