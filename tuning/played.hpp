// What tune keeps of one run: the goals' figures, each leaf's, and what their applications waited for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "policy/goals.hpp"
#include "tuning/problem.hpp"

namespace capsched::tuning {

/// A leaf that applications land in.
struct Leaf {
  std::string path;
  std::vector<std::size_t> apps;  ///< positions in the workload
  double load = 0;                ///< its share of the workload's memory times time
  bool has_goal = false;
};

/// Whose times count. A *subject* is a position among the targets, and then the leaves.
struct Subjects {
  /// Throws InputError as find_targets() does.
  explicit Subjects(const Problem& problem);

  std::vector<policy::Target> targets;
  std::vector<Leaf> leaves;
  std::vector<std::size_t> leaf_of;  ///< by application

  [[nodiscard]] std::size_t size() const { return targets.size() + leaves.size(); }
};

/// One thing that a subject's applications in one leaf waited for.
struct Blame {
  std::size_t leaf = 0;
  std::string_view code;
  std::string key;
  std::string value;
  std::string label;
  double share = 0;  ///< of all the time that the subject's applications took
};

struct LeafFigures {
  double turnaround = 0;  ///< the mean; for an application that does not finish, its waiting counts
  double waited = 0;      ///< in all
  std::int64_t unfinished = 0;
  std::int64_t held = 0;  ///< containers at the end, such as a streaming job's
};

struct Played {
  Played(const Subjects& subjects, const sim::Outcome& outcome);

  std::vector<policy::Figure> goals;  ///< by target
  std::vector<LeafFigures> leaves;
  std::vector<std::vector<Blame>> blames;  ///< by subject, the largest first
  double waited = 0;                       ///< by all applications
  std::int64_t preemptions = 0;
  Diagnostics diagnostics;
};

}  // namespace capsched::tuning
