// How far to trust a replay: a log's own waits and turnarounds, beside those of a run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched::sim {

struct CheckedTimes {
  Millis mean = 0;
  Millis median = 0;
  Millis p95 = 0;
};

/// Both sides are of the same applications: those that the log has from submission to finish, and that
/// finished in the run too.
struct QueueCheck {
  std::string path;
  std::int64_t apps = 0;
  std::int64_t unfinished = 0;  ///< finished in the log but not in the run, so on neither side
  CheckedTimes logged_wait;
  CheckedTimes replayed_wait;
  CheckedTimes logged_turnaround;
  CheckedTimes replayed_turnaround;
};

struct ReplayCheck {
  std::vector<QueueCheck> queues;  ///< leaves, by path
  QueueCheck all;                  ///< its path is "root"
  std::int64_t logged_preemptions = 0;
  std::int64_t replayed_preemptions = 0;
};

}  // namespace capsched::sim
