// The steps from a log to a workload that simulate, report and workload have in common.
#pragma once

#include "commands/load_options.hpp"
#include "commands/log_summary.hpp"
#include "labels/cluster.hpp"
#include "simulator/inference/inference.hpp"

namespace capsched::commands {

struct LoggedWorkload {
  sim::Inference inference;  ///< in the window, and not yet scaled
  LogSummary summary;
  Diagnostics diagnostics;
};

// These throw InputError.
/// The log's nodes as the window opens.
[[nodiscard]] Cluster nodes_of(const sim::ClusterHistory& history, const ResourceTypes& types,
                               const LoadOptions& load);
/// `with_nodes` adds what happened to them, as events.
[[nodiscard]] LoggedWorkload logged_workload(const sim::ClusterHistory& history, const ResourceTypes& types,
                                             const LoadOptions& load, bool with_nodes);

}  // namespace capsched::commands
