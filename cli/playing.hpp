// Runs a workload for a command.
#pragma once

#include <optional>
#include <string>

#include "cli/context.hpp"
#include "simulator/simulation.hpp"

namespace capsched::cli {

/// A workload and its outcome under one configuration.
struct Played {
  sim::Workload workload;
  sim::Outcome outcome;
};

/// Either may be empty.
struct Watchers {
  decltype(sim::RunOptions::on_usage) on_usage;
  decltype(sim::RunOptions::on_limits) on_limits;
};

// These throw InputError.

/// Reads --until; "" is no end.
[[nodiscard]] std::optional<Millis> read_until(const std::string& text);
[[nodiscard]] const Cluster& cluster_to_play_on(const Context& context);
[[nodiscard]] sim::Workload workload_for(const Context& context, const JsonDocument& document);
/// Leaves the run's diagnostics and last tree in `context`.
[[nodiscard]] Played play(Context& context, sim::Workload workload, std::optional<Millis> until,
                          const Watchers& watchers, const Options& options);

}  // namespace capsched::cli
