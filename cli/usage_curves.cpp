#include "cli/usage_curves.hpp"

#include <algorithm>

#include "core/hadoop_math.hpp"
#include "core/text.hpp"

namespace capsched::cli {
namespace {

constexpr Millis kMostIntervals = 256;
constexpr std::size_t kMostSteps = 2 * kMostIntervals;
/// What happens at a run's last instant is drawn for this part of its length.
constexpr Millis kTailParts = 16;

void begin_named(JsonWriter& json, const std::pair<std::string, std::string>& name) {
  json.begin_object().field("queue", printable(name.first)).field("label", printable(name.second));
}

}  // namespace

void UsageCurves::add(const sim::UsageChange& change) {
  make_room_for(change.at);
  Curve& curve = curves_[{std::string(change.queue), std::string(change.label)}];
  extend(curve, change.at);
  if (!fits_in(change.used, curve.used)) last_news_ = change.at;
  curve.used = change.used;
  raise_peaks(curve, change.at);
}

void UsageCurves::set_limits(Millis at, const QueueTree& tree, const Resolution& resolution) {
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

void UsageCurves::thin(std::vector<Step>& steps) const {
  std::vector<Step> kept;
  for (Step& step : steps) {
    if (kept.size() > 1 && kept.back().at / interval_ == step.at / interval_) kept.pop_back();
    kept.push_back(std::move(step));
  }
  steps = std::move(kept);
}

void UsageCurves::make_room_for(Millis time) {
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

void UsageCurves::raise_peaks(Curve& curve, Millis at) const {
  for (std::size_t type = 0; type < types_; ++type) {
    Amount& peak = curve.peaks[static_cast<std::size_t>(at / interval_) * types_ + type];
    peak = std::max(peak, curve.used[type]);
  }
}

void UsageCurves::extend(Curve& curve, Millis until) const {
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

void UsageCurves::write_curve(JsonWriter& json, const Curve& curve, Millis until) const {
  const auto write_series = [&](std::string_view name, const auto& value_in) {
    json.key(name).begin_array();
    for (std::size_t type = 0; type < types_; ++type) {
      json.begin_array();
      for (Millis start = 0; start < until; start += interval_)
        json.value(value_in(static_cast<std::size_t>(start / interval_) * types_ + type,
                            std::min(interval_, until - start)));
      json.end_array();
    }
    json.end_array();
  };
  write_series("used", [&](std::size_t cell, Millis length) {
    return hadoop::to_long(hadoop::round_half_up(curve.areas[cell] / static_cast<double>(length)));
  });
  write_series("peaks", [&](std::size_t cell, Millis) { return curve.peaks[cell]; });
}

void UsageCurves::write_steps(JsonWriter& json, const std::vector<Step>& steps) const {
  json.key("steps").begin_array();
  for (const Step& step : steps) {
    json.begin_object().field("at", step.at);
    for (const Resources* limit : {&step.min, &step.max}) {
      json.key(limit == &step.min ? "min" : "max").begin_array();
      for (std::size_t type = 0; type < types_; ++type) json.value((*limit)[type]);
      json.end_array();
    }
    json.end_object();
  }
  json.end_array();
}

void UsageCurves::write(JsonWriter& json, Millis end) {
  const bool ends_in_news = end - last_news_ <= end / kMostIntervals;
  const Millis until = end + (ends_in_news ? std::max<Millis>(end / kTailParts, 1) : 0);
  make_room_for(until);
  json.begin_object().field("interval", interval_).field("end", end).field("until", until);
  json.key("curves").begin_array();
  for (auto& [name, curve] : curves_) {
    extend(curve, until);
    begin_named(json, name);
    write_curve(json, curve, until);
    json.end_object();
  }
  json.end_array().key("limits").begin_array();
  for (const auto& [name, steps] : limits_) {
    if (!curves_.contains(name)) continue;
    begin_named(json, name);
    write_steps(json, steps);
    json.end_object();
  }
  json.end_array().end_object();
}

}  // namespace capsched::cli
