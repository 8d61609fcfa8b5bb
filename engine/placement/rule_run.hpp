// Tries the placement rules on one submission.
#pragma once

#include <optional>

#include "engine/placement/submission.hpp"
#include "engine/placement/targets.hpp"

namespace capsched {

/// What the rule that ended the search said.
struct Ruling {
  std::size_t rule;
  Target target;  ///< with an obstacle, the submission is rejected
};

/// Nothing if no rule decides. For Hadoop 3.4 and later.
[[nodiscard]] std::optional<Ruling> run_rules(const QueueTree& tree, const Submission& submission,
                                              Trace trace);

/// The same for Hadoop 3.3, where a list's first match ends that list, even if its queue is missing.
[[nodiscard]] std::optional<Ruling> run_old_mappings(const QueueTree& tree, const Submission& submission,
                                                     Trace trace);

}  // namespace capsched
