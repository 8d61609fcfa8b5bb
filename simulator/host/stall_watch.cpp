#include "simulator/host/stall_watch.hpp"

#include <algorithm>
#include <utility>

namespace capsched::sim {
namespace {

constexpr Millis kHour = 3'600'000;
constexpr std::int64_t kRoundsPerLook = 1'000;
/// However far off the workload's next news is.
constexpr std::int64_t kMostRounds = 1'000'000;

Millis longest_time_in(AppTable& table) {
  Millis longest = 0;
  for (const AppRun& app : table.apps()) {
    longest = std::max(longest, app.given->linger.value_or(0));
    for (const Request& request : app.given->requests) {
      longest = std::max(longest, request.after);
      if (!request.durations.empty()) longest = std::max(longest, std::ranges::max(request.durations));
    }
  }
  return longest;
}

}  // namespace

StallWatch::StallWatch(AppTable& table) : table_(table), patience_(longest_time_in(table) + kHour) {}

void StallWatch::note_round(std::int64_t progress, bool has_more, Millis now) {
  bool has_moved = std::exchange(progress_, progress) != progress;
  if (!has_moved && ++rounds_ % kRoundsPerLook != 0) return;
  if (!has_moved) {
    const std::int64_t tasks = count_executors_tasks(now);
    has_moved = std::exchange(tasks_, tasks) != tasks;
  }
  if (has_moved) {
    since_ = now;
    rounds_ = 0;
  }
  has_stalled_ = rounds_ >= kMostRounds || (!has_more && now - since_ > patience_);
}

std::int64_t StallWatch::count_executors_tasks(Millis now) {
  std::int64_t tasks = 0;
  for (const AppRun& app : table_.apps()) {
    for (AskRun& ask : table_.asks_of(app)) {
      if (!ask.executors) continue;
      if (app.id) ask.executors->run_until(ask.tasks, now);
      tasks += ask.executors->finished_tasks();
    }
  }
  return tasks;
}

}  // namespace capsched::sim
