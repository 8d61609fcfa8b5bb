// Plays a refresh from one configuration to another, for diff and report.
#pragma once

#include "analysis/diff/changes.hpp"
#include "analysis/diff/rollout.hpp"
#include "commands/inputs.hpp"

namespace capsched::commands {

/// What changes from `Options::conf`, which is the old side.
struct NewSide {
  std::string conf;          ///< "" if only clusters are compared
  std::string cluster;       ///< "" for the same
  bool is_mutation = false;  ///< it goes to a mutable store, so all its keys must be known
};

struct Comparison {
  Checked before;
  std::optional<Checked> after;  ///< the rollout's outcome
  SharedConfiguration new_files;
  diff::Rollout rollout;    ///< without its outcome and diagnostics
  Diagnostics diagnostics;  ///< unsettled
  std::vector<diff::Change> changes;
  std::vector<std::string> not_compared;  ///< full keys that a ResourceManager does not publish
  bool refreshes = true;                  ///< false if only clusters are compared
};

/// Throws InputError, also if the old side would not start.
[[nodiscard]] Comparison compare(const Inputs& inputs, const NewSide& side);

}  // namespace capsched::commands
