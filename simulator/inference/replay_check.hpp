// How far to trust a replay: a log's own waits and turnarounds, beside those of a run.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "simulator/statistics.hpp"

namespace capsched::sim {

struct LoggedOutcome;
struct Outcome;

/// Both sides are of the same applications: those that the log has from submission to finish, and that
/// finished in the run too.
struct QueueCheck {
  std::string path;
  std::int64_t apps = 0;
  std::int64_t unfinished = 0;  ///< finished in the log but not in the run, so on neither side
  Spread logged_wait;
  Spread replayed_wait;
  Spread logged_turnaround;
  Spread replayed_turnaround;
};

struct ReplayCheck {
  std::vector<QueueCheck> queues;  ///< leaves, by path
  QueueCheck all;                  ///< its path is "root"
  std::int64_t logged_preemptions = 0;
  std::int64_t replayed_preemptions = 0;
};

/// `outcome` is of the workload that was inferred together with `logged`.
[[nodiscard]] ReplayCheck check_replay(std::span<const LoggedOutcome> logged, const Outcome& outcome);

}  // namespace capsched::sim
