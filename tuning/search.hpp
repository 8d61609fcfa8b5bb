// The search: from the given files, step by step, to settings with less loss.
#pragma once

#include <cstdint>

#include "tuning/trials.hpp"

namespace capsched::tuning {

/// How a search spends its work. It follows from the size of a run, and never from the clock or the cores.
struct Schedule {
  /// Plays the given files once.
  explicit Schedule(Trials& trials);

  Days search;  ///< day 0 first
  Days review;  ///< those, and more if there is time: a key must prove itself on them to stay
  Days unseen;  ///< for the report alone
  std::int64_t search_work = 0;
  std::int64_t review_work = 0;
};

/// Improves `best`, which is admissible, as it goes, so that it is of use after Stopped too.
void search(Trials& trials, const Schedule& schedule, Settings& best);

}  // namespace capsched::tuning
