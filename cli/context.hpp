// What every command starts from: the inputs that the common options name.
#pragma once

#include <optional>

#include "capsched/diagnostic.hpp"
#include "cli/options.hpp"
#include "engine/capacity/resolution.hpp"
#include "engine/capacity/shares.hpp"
#include "engine/queues/queue_tree.hpp"
#include "engine/start_up/start_up.hpp"
#include "labels/cluster.hpp"

namespace capsched::cli {

/// A configuration, judged, on the cluster that the options describe.
struct Context {
  QueueTree tree;
  std::optional<Cluster> cluster;
  std::optional<Resolution> resolution;  ///< if it is accepted and there is a cluster
  std::optional<Shares> shares;          ///< if it is accepted and there is none
  Diagnostics diagnostics;               ///< the gravest first, then by place

  [[nodiscard]] bool accepted() const { return !has_errors(diagnostics); }
  /// Of an accepted configuration: on the cluster, or else on the made-up one of `shares`.
  [[nodiscard]] const Resolution& figures() const {
    return resolution ? *resolution : shares.value().resolution();
  }
};

// These throw InputError.
/// Adds the cluster, the figures and the warnings.
[[nodiscard]] Context make_context(StartUp started, const Options& options);
/// The same for the configuration that the options name.
[[nodiscard]] Context load_context(const Options& options);

/// Applies --ignore and sorts. A command that adds diagnostics of its own calls it again.
void settle(Diagnostics& diagnostics, const Options& options);

[[nodiscard]] int exit_status(const Diagnostics& diagnostics, const Options& options);

}  // namespace capsched::cli
