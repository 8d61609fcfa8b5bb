// Finds settings that meet a policy's goals, and says what they do.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tuning/review.hpp"

namespace capsched::tuning {

template <class Figure>
struct BeforeAndAfter {
  Figure before{};
  Figure after{};
};

/// Means are over the unseen days, or of the workload alone if there are none.
struct GoalReport {
  policy::Target target;
  BeforeAndAfter<policy::Figure> on_workload;
  BeforeAndAfter<Millis> mean;
  BeforeAndAfter<int> days_met;
  bool holds = false;  ///< on the workload, and on average
  // Of one that does not.
  std::optional<Millis>
      nearest;           ///< on the workload, under any candidate; none if its applications never finish
  bool was_met = false;  ///< by some candidate
  std::vector<std::size_t> conflicts;  ///< the goals that hold, and that the best such candidate missed
};

struct LeafReport {
  Leaf leaf;
  BeforeAndAfter<Millis> turnaround;
  bool pays = false;  ///< that has grown by more than is harmless
};

struct Tuning {
  Settings settings;
  std::vector<Change> changes;
  std::vector<GoalReport> goals;
  std::vector<LeafReport> leaves;
  BeforeAndAfter<Millis> waited;  ///< by all applications
  BeforeAndAfter<std::int64_t> preemptions;

  Diagnostics diagnostics;  ///< of the tuned files' run on the workload
  int search_days = 0;
  int unseen_days = 0;
  std::int64_t candidates = 0;  ///< that were played on the given cluster
  bool was_stopped = false;

  std::size_t nodes = 0;
  /// With which all rules and goals hold. It is sought for the tuned files if a goal is missed, and for both
  /// with Problem::seeks_fewest_nodes. Nothing is none up to kMostGrowth times as many.
  BeforeAndAfter<std::optional<std::size_t>> fewest_nodes;
  BeforeAndAfter<bool> sought_nodes;
  bool is_for_fewest_nodes = false;  ///< the changes were chosen, and their benefits found, on that many

  [[nodiscard]] bool meets_goals() const;
};

/// Throws InputError, also if it is stopped before the given files have been played.
[[nodiscard]] Tuning tune(const Problem& problem);

}  // namespace capsched::tuning
