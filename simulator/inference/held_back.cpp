#include "simulator/inference/held_back.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <tuple>

namespace capsched::sim {
namespace {

/// Fewer applications say nothing about a cluster's habits.
constexpr std::size_t kFewestPeers = 5;
/// No estimate is more than this many times what the application was seen to hold.
constexpr std::int64_t kMostWidening = 4;

double time_of(const Stage& executors) { return work_of(executors) / static_cast<double>(executors.count); }

/// What is known from the executors of all applications.
class Peers {
 public:
  Peers(std::span<const Demand> demands, const ClusterHistory& history) {
    for (std::size_t at = 0; at < demands.size(); ++at) {
      for (const Demand::Step& step : demands[at].steps) {
        const Stage& stage = step.stage;
        if (!stage.has_executors || stage.was_held_back) continue;
        times_.push_back(time_of(stage));
        std::int64_t& most = counts_[job_of(history.apps[at], stage)];
        most = std::max(most, stage.count);
      }
    }
    std::ranges::sort(times_);
  }

  [[nodiscard]] std::int64_t wanted(const LoggedApplication& app, const Stage& stage) const {
    if (const auto same = counts_.find(job_of(app, stage)); same != counts_.end() && !app.name.empty())
      return std::max(stage.count, same->second);
    if (times_.size() < kFewestPeers) return stage.count;
    // It would not have been slower than it was, so only the quicker ones count.
    const auto quicker = std::ranges::lower_bound(times_, time_of(stage)) - times_.begin();
    if (quicker == 0) return stage.count;
    const double count = work_of(stage) / times_[static_cast<std::size_t>(quicker / 2)];
    return std::llround(std::min(count, static_cast<double>(kMostWidening * stage.count)));
  }

 private:
  using Job = std::tuple<std::string_view, std::string_view, HistoryIndex>;
  static Job job_of(const LoggedApplication& app, const Stage& stage) { return {app.name, app.user, stage.size}; }

  std::vector<double> times_;  ///< of those that had all the executors that they wanted
  std::map<Job, std::int64_t> counts_;
};

}  // namespace

void widen_held_back(std::span<Demand> demands, const ClusterHistory& history) {
  const Peers peers(demands, history);
  for (std::size_t at = 0; at < demands.size(); ++at) {
    for (Demand::Step& step : demands[at].steps) {
      Stage& stage = step.stage;
      if (!stage.was_held_back) continue;
      const std::int64_t count = std::min(peers.wanted(history.apps[at], stage), stage.tasks.value_or(0));
      if (count > stage.count) share_work(stage, work_of(stage), count, stage.durations.front());
    }
  }
}

}  // namespace capsched::sim
