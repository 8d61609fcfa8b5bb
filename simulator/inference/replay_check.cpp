#include "simulator/inference/replay_check.hpp"

#include <map>

#include "simulator/inference/inference.hpp"
#include "simulator/outcome.hpp"

namespace capsched::sim {
namespace {

struct PairedTimes {
  void add(const LoggedOutcome& logged, const AppOutcome& replayed) {
    const std::optional<Millis> turnaround = replayed.turnaround();
    if (!logged.turnaround || !turnaround) {
      ++unfinished;
      return;
    }
    logged_turnarounds.push_back(*logged.turnaround);
    replayed_turnarounds.push_back(*turnaround);
    const std::optional<Millis> wait = replayed.wait();
    if (!logged.wait || !wait) return;
    logged_waits.push_back(*logged.wait);
    replayed_waits.push_back(*wait);
  }

  [[nodiscard]] QueueCheck summary(const std::string& path) const {
    return {path,
            std::ssize(logged_turnarounds),
            unfinished,
            spread_of(logged_waits),
            spread_of(replayed_waits),
            spread_of(logged_turnarounds),
            spread_of(replayed_turnarounds)};
  }

  std::int64_t unfinished = 0;
  std::vector<Millis> logged_waits;
  std::vector<Millis> replayed_waits;
  std::vector<Millis> logged_turnarounds;
  std::vector<Millis> replayed_turnarounds;
};

}  // namespace

ReplayCheck check_replay(std::span<const LoggedOutcome> logged, const Outcome& outcome) {
  ReplayCheck check{.replayed_preemptions = outcome.preemptions};
  PairedTimes all;
  std::map<std::string, PairedTimes> by_queue;
  for (std::size_t at = 0; at < logged.size(); ++at) {
    const AppOutcome& app = outcome.apps[at];
    check.logged_preemptions += logged[at].preempted;
    if (!logged[at].turnaround) continue;
    all.add(logged[at], app);
    if (!app.queue.empty()) by_queue[app.queue].add(logged[at], app);
  }
  check.all = all.summary("root");
  for (const auto& [path, times] : by_queue) check.queues.push_back(times.summary(path));
  return check;
}

}  // namespace capsched::sim
