// Takes back the keys that buy nothing, and finds what each of the others buys.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tuning/search.hpp"

namespace capsched::tuning {

/// What is worse without a change. The figures are means over some days, in milliseconds.
struct Benefit {
  enum class Kind : std::uint8_t {
    kUnknown,  ///< the search was stopped first
    kNeeded,   ///< the other changes are not admissible without it
    kRule,     ///< `of` is a position in Policy::rules
    kGoal,     ///< `of` is a target
    kLeaf,     ///< `of` is a leaf, and the figures are its mean turnaround
    kWaiting,  ///< of all applications
  };

  Kind kind = Kind::kUnknown;
  std::size_t of = 0;
  double with = 0;
  double without = 0;
};

/// Keys that can only be changed together, as siblings' percentages can.
struct Change {
  std::vector<std::string> keys;
  Benefit benefit;
};

[[nodiscard]] std::vector<Change> changes_in(const Settings& settings, const QueueTree& tree);

/// Its changes, with their benefits. It is admissible.
[[nodiscard]] std::vector<Change> benefits_of(Trials& trials, const Schedule& schedule,
                                              const Settings& settings);

/// Shortens `best` as it goes, and returns its changes.
[[nodiscard]] std::vector<Change> review(Trials& trials, const Schedule& schedule, Settings& best);

}  // namespace capsched::tuning
