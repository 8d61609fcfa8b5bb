// The result of a simulation, as text and as JSON.
#pragma once

#include "cli/context.hpp"
#include "core/json_writer.hpp"
#include "simulator/simulation.hpp"

namespace capsched::cli {

/// A finished run with its inputs. The context has a cluster, the run's diagnostics and its last tree.
struct Run {
  const Context& context;
  const sim::Workload& workload;
  const sim::Outcome& outcome;
};

/// Such as "running" or "waiting".
[[nodiscard]] std::string_view state_of(const sim::AppOutcome& app);

void print_run(const Run& run, const Options& options);
/// `other`, if not null, is the same workload under another configuration.
void write_run(const Run& run, const Run* other, const Options& options);

void print_comparison(const Run& run, const Run& other, const Options& options);
void write_comparison(JsonWriter& json, const Run& run, const Run& other);

// These play endless demand on the context's cluster.
void print_saturation(const Context& context);
void write_saturation(const Context& context, const Options& options);

}  // namespace capsched::cli
