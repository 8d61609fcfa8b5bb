// What a diff with a running ResourceManager cannot tell.
#pragma once

#include "analysis/diff/changes.hpp"
#include "commands/session.hpp"

namespace capsched::commands {

struct ComparedSide {
  const QueueTree& tree;
  const Options& options;  ///< those that it was read with
};

struct NotCompared {
  std::vector<std::string> keys;  ///< in full
  Diagnostics warnings;
};

/// Names the keys that a side read from a ResourceManager lacks, and drops the `changes` that rest on them.
[[nodiscard]] NotCompared not_compared(const ComparedSide& before, const ComparedSide& after,
                                       std::vector<diff::Change>& changes, Session& session);

}  // namespace capsched::commands
