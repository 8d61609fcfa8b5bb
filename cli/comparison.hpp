// Plays a refresh from one configuration to another, for a command.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/diff/changes.hpp"
#include "analysis/diff/rollout.hpp"
#include "cli/context.hpp"

namespace capsched::cli {

struct Sides {
  std::string old_conf;
  std::string new_conf;     ///< "" if only clusters are compared
  std::string new_cluster;  ///< "" for the same
};

struct DiffResult {
  Context before;
  std::optional<Context> after;  ///< the rollout's outcome
  std::shared_ptr<const Configuration> new_files;
  diff::Rollout rollout;  ///< without its outcome and diagnostics
  Diagnostics diagnostics;
  std::vector<diff::Change> changes;
  std::vector<std::string> not_compared;  ///< full keys that a ResourceManager does not publish
  bool refreshes = true;                  ///< false if only clusters are compared
};

/// Throws InputError, also if the old side would not start.
[[nodiscard]] DiffResult compare(const Sides& sides, const Options& options);

}  // namespace capsched::cli
