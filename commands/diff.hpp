// capsched diff: will the refresh go through, in which steps, and who gains or loses what?
#pragma once

#include "commands/comparison.hpp"
#include "commands/session.hpp"
#include "commands/verdict.hpp"

namespace capsched::commands {

struct DiffRequest {
  Options options;  ///< `conf` is OLD
  NewSide new_side;
  std::string max_loss;  ///< such as "10%"; "" for no limit
};

struct DiffResult {
  Verdict verdict;
  Comparison comparison;  ///< without its diagnostics
  /// The body to send, if one is asked for. Empty for a change that fails its checks, so that none is sent.
  std::string mutation;

  /// What runs once the refresh has been tried.
  [[nodiscard]] const Checked& standing() const {
    return comparison.after && verdict.is_accepted() ? *comparison.after : comparison.before;
  }
};

[[nodiscard]] DiffResult run_diff(const DiffRequest& request, Session& session);

}  // namespace capsched::commands
