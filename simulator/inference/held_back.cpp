#include "simulator/inference/held_back.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string_view>
#include <tuple>

namespace capsched::sim {
namespace {

/// Fewer applications say nothing about a cluster's habits.
constexpr std::size_t kFewestPeers = 5;
/// More would not change an estimate.
constexpr std::size_t kMostPeers = 256;
/// No estimate is more than this many times what the application was seen to hold.
constexpr double kMostWidening = 6;

/// What is known from the executors of all applications.
class Peers {
 public:
  Peers(std::span<const Demand> demands, const ClusterHistory& history) {
    std::vector<double> times;
    std::vector<double> counts;
    for (std::size_t at = 0; at < demands.size(); ++at) {
      for (const Demand::Step& step : demands[at].steps) {
        const Stage& stage = step.stage;
        if (!stage.has_executors) continue;
        counts.push_back(std::log(static_cast<double>(stage.count)));
        if (stage.was_held_back) continue;
        times.push_back(std::log(work_of(stage)) - counts.back());
        std::int64_t& most = by_job_[job_of(history.apps[at], stage)];
        most = std::max(most, stage.count);
      }
    }
    if (times.size() < kFewestPeers) return;
    std::ranges::sort(times);
    const std::size_t kept = std::min(times.size(), kMostPeers);
    for (std::size_t at = 0; at < kept; ++at)
      times_.push_back(times[(2 * at + 1) * times.size() / (2 * kept)]);
    const auto all = static_cast<double>(counts.size());
    usual_count_ = std::reduce(counts.begin(), counts.end()) / all;
    for (const double count : counts) count_variance_ += std::pow(count - usual_count_, 2) / all;
  }

  /// Each peer's time implies a count for this work. It is no less than was held, and the commoner counts
  /// are the likelier.
  [[nodiscard]] std::int64_t wanted(const LoggedApplication& app, const Stage& stage) const {
    if (const auto same = by_job_.find(job_of(app, stage)); same != by_job_.end() && !app.name.empty())
      return std::max(stage.count, same->second);
    const auto held = static_cast<double>(stage.count);
    const double work = std::log(work_of(stage));
    const double fewest = std::log(held);
    double sum = 0;
    double weights = 0;
    for (const double time : times_) {
      const double count = work - time;
      if (count <= fewest) break;
      const double weight = std::exp(-std::pow(count - usual_count_, 2) / (2 * count_variance_));
      sum += weight * count;
      weights += weight;
    }
    return weights > 0 ? std::llround(std::min(std::exp(sum / weights), kMostWidening * held)) : stage.count;
  }

 private:
  using Job = std::tuple<std::string_view, std::string_view, HistoryIndex>;
  static Job job_of(const LoggedApplication& app, const Stage& stage) {
    return {app.name, app.user, stage.size};
  }

  std::map<Job, std::int64_t> by_job_;
  // These are of logarithms.
  std::vector<double> times_;  ///< of those that were not held back, in order
  double usual_count_ = 0;
  double count_variance_ = 0.01;  ///< never 0, even if all counts are equal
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
