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
  std::string old_hadoop;    ///< the old side's version, if it is another than `Options::hadoop`
};

struct Comparison {
  Checked before;
  std::optional<Checked> after;  ///< the rollout's outcome
  SharedConfiguration new_files;
  diff::Rollout rollout;    ///< without its outcome and diagnostics
  Diagnostics diagnostics;  ///< unsettled
  std::vector<diff::Change> changes;
  std::vector<std::string> not_compared;       ///< full keys that a ResourceManager does not publish
  bool refreshes = true;                       ///< false if only clusters are compared
  std::optional<HadoopVersion> upgraded_from;  ///< if the change is a restart into another release
};

/// `files` are those as typed, if the tree is what a refresh has made of them.
[[nodiscard]] diff::Side side_of(const Checked& checked, const Configuration* files = nullptr);

/// Throws InputError, also if the old side would not start.
[[nodiscard]] Comparison compare(const Inputs& inputs, const NewSide& side);

}  // namespace capsched::commands
