#include "commands/usage_history.hpp"

#include <algorithm>

#include "core/hadoop_math.hpp"

namespace capsched::commands {
namespace {

constexpr Millis kMostIntervals = 256;
constexpr std::size_t kMostSteps = 2 * kMostIntervals;
/// What happens at a run's last instant is drawn for this part of its length.
constexpr Millis kTailParts = 16;

}  // namespace

void UsageRecorder::add(const sim::UsageChange& change) {
  make_room_for(change.at);
  Curve& curve = curves_[{std::string(change.queue), std::string(change.label)}];
  extend(curve, change.at);
  if (!fits_in(change.used, curve.used)) last_news_ = change.at;
  curve.used = change.used;
  raise_peaks(curve, change.at);
}

void UsageRecorder::set_limits(Millis at, const QueueTree& tree, const Resolution& resolution) {
  make_room_for(at);
  for (std::size_t queue = 0; queue < tree.queues.size(); ++queue) {
    if (tree.queues[queue].shadowed) continue;
    for (std::size_t label = 0; label < resolution.cluster_labels; ++label) {
      const Partition& now = resolution.at(id_at<QueueId>(queue), id_at<LabelId>(label));
      std::vector<Step>& steps = limits_[{tree.queues[queue].path, resolution.labels[label].name}];
      if (!steps.empty() && steps.back().min == now.min && steps.back().max == now.max) continue;
      if (steps.size() >= kMostSteps) thin(steps);
      steps.push_back({at, now.min, now.max});
      last_news_ = at;
    }
  }
}

void UsageRecorder::thin(std::vector<Step>& steps) const {
  std::vector<Step> kept;
  for (Step& step : steps) {
    if (kept.size() > 1 && kept.back().at / interval_ == step.at / interval_) kept.pop_back();
    kept.push_back(std::move(step));
  }
  steps = std::move(kept);
}

void UsageRecorder::make_room_for(Millis time) {
  for (; time / interval_ >= kMostIntervals; interval_ *= 2) {
    for (auto& [name, curve] : curves_) {
      std::vector<double> areas(curve.areas.size());
      std::vector<Amount> peaks(curve.peaks.size());
      for (std::size_t at = 0; at < areas.size(); ++at) {
        const std::size_t joined = at / types_ / 2 * types_ + at % types_;
        areas[joined] += curve.areas[at];
        peaks[joined] = std::max(peaks[joined], curve.peaks[at]);
      }
      curve.areas = std::move(areas);
      curve.peaks = std::move(peaks);
    }
  }
}

void UsageRecorder::raise_peaks(Curve& curve, Millis at) const {
  for (std::size_t type = 0; type < types_; ++type) {
    Amount& peak = curve.peaks[static_cast<std::size_t>(at / interval_) * types_ + type];
    peak = std::max(peak, curve.used[type]);
  }
}

void UsageRecorder::extend(Curve& curve, Millis until) const {
  curve.areas.resize(static_cast<std::size_t>(kMostIntervals) * types_);
  curve.peaks.resize(curve.areas.size());
  while (curve.since < until) {
    const Millis index = curve.since / interval_;
    const Millis next = std::min((index + 1) * interval_, until);
    for (std::size_t type = 0; type < types_; ++type)
      curve.areas[static_cast<std::size_t>(index) * types_ + type] +=
          static_cast<double>(curve.used[type]) * static_cast<double>(next - curve.since);
    raise_peaks(curve, curve.since);
    curve.since = next;
  }
}

UsageHistory UsageRecorder::finish(Millis end) {
  const bool ends_in_news = end - last_news_ <= end / kMostIntervals;
  const Millis until = end + (ends_in_news ? std::max<Millis>(end / kTailParts, 1) : 0);
  make_room_for(until);
  UsageHistory history{interval_, end, until};
  for (auto& [name, curve] : curves_) {
    extend(curve, until);
    UsageHistory::Curve drawn{name.first, name.second, UsageHistory::Series(types_),
                              UsageHistory::Series(types_), limits_[name]};
    for (Millis start = 0; start < until; start += interval_) {
      const auto length = static_cast<double>(std::min(interval_, until - start));
      for (std::size_t type = 0; type < types_; ++type) {
        const std::size_t cell = static_cast<std::size_t>(start / interval_) * types_ + type;
        drawn.averages[type].push_back(hadoop::to_long(hadoop::round_half_up(curve.areas[cell] / length)));
        drawn.peaks[type].push_back(curve.peaks[cell]);
      }
    }
    history.curves.push_back(std::move(drawn));
  }
  return history;
}

}  // namespace capsched::commands
