// The result of capsched diff, as text and as JSON.
#pragma once

#include <optional>
#include <vector>

#include "cli/context.hpp"
#include "diff/changes.hpp"
#include "diff/rollout.hpp"

namespace capsched::cli {

struct DiffResult {
  Context before;
  std::optional<Context> after;  ///< the rollout's outcome
  diff::Rollout rollout;         ///< without its outcome and diagnostics
  Diagnostics diagnostics;
  std::vector<diff::Change> changes;
  bool refreshes = true;  ///< false if only clusters are compared
};

void write_diff_json(const DiffResult& result, const Options& options);

/// Each kind of change is cut short unless `all` is set.
void print_diff(const DiffResult& result, const Options& options, bool all);

}  // namespace capsched::cli
