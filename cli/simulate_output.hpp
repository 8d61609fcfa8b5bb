// The result of a simulation, as text and as JSON.
#pragma once

#include "cli/context.hpp"
#include "sim/simulation.hpp"

namespace capsched::cli {

/// A finished run with its inputs. The context has a cluster, the run's diagnostics and its last tree.
struct Run {
  const Context& context;
  const sim::Workload& workload;
  const sim::Outcome& outcome;
};

void print_run(const Run& run, const Options& options);
void write_run(const Run& run, const Options& options);

}  // namespace capsched::cli
