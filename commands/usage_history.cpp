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
  hold(curve, change.at);
}

void UsageRecorder::add(const sim::PendingChange& change) {
  make_room_for(change.at);
  if (change.by[kMemory] > 0) last_news_ = change.at;
  for (std::size_t end = change.queue.size(); end != std::string_view::npos;
       end = change.queue.substr(0, end).rfind('.')) {
    Curve& curve = curves_[{std::string(change.queue.substr(0, end)), std::string(change.label)}];
    extend(curve, change.at);
    for (std::size_t type = 0; type < std::min(types_, change.by.size()); ++type)
      curve.pending[type] += change.by[type];
  }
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
      for (std::vector<Cell>& cells : curve.cells) {
        for (std::size_t at = 0; at < cells.size(); ++at) {
          const Cell cell = std::exchange(cells[at], {});
          Cell& both = cells[at / 2];
          both = {both.area + cell.area, std::max(both.peak, cell.peak),
                  both.pending_area + cell.pending_area};
        }
      }
    }
  }
}

void UsageRecorder::hold(Curve& curve, Millis until) const {
  for (std::size_t type = 0; type < types_; ++type) {
    Cell& cell = curve.cells[type][curve.since / interval_];
    cell.area += static_cast<double>(curve.used[type]) * static_cast<double>(until - curve.since);
    cell.peak = std::max(cell.peak, curve.used[type]);
    cell.pending_area += curve.pending[type] * static_cast<double>(until - curve.since);
  }
  curve.since = until;
}

void UsageRecorder::extend(Curve& curve, Millis until) const {
  if (curve.cells.empty()) curve.cells.assign(types_, std::vector<Cell>(kMostIntervals));
  curve.pending.resize(types_);
  while (curve.since < until) hold(curve, std::min((curve.since / interval_ + 1) * interval_, until));
}

UsageHistory UsageRecorder::finish(Millis end) {
  const bool ends_in_news = end - last_news_ <= end / kMostIntervals;
  const Millis until = end + (ends_in_news ? std::max<Millis>(end / kTailParts, 1) : 0);
  make_room_for(until);
  UsageHistory history{interval_, end, until};
  for (auto& [name, curve] : curves_) {
    extend(curve, until);
    UsageHistory::Curve drawn{name.first,
                              name.second,
                              UsageHistory::Series(types_),
                              UsageHistory::Series(types_),
                              UsageHistory::Series(types_),
                              limits_[name]};
    for (Millis start = 0; start < until; start += interval_) {
      const auto length = static_cast<double>(std::min(interval_, until - start));
      for (std::size_t type = 0; type < types_; ++type) {
        const Cell& cell = curve.cells[type][start / interval_];
        drawn.averages[type].push_back(hadoop::to_long(hadoop::round_half_up(cell.area / length)));
        drawn.peaks[type].push_back(cell.peak);
        drawn.pending[type].push_back(hadoop::to_long(hadoop::round_half_up(cell.pending_area / length)));
      }
    }
    history.curves.push_back(std::move(drawn));
  }
  return history;
}

}  // namespace capsched::commands
