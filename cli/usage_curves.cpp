#include "cli/usage_curves.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "engine/hadoop_math.hpp"

namespace capsched::cli {
namespace {

constexpr Millis kMostIntervals = 256;

}  // namespace

void UsageCurves::add(const sim::UsageChange& change) {
  make_room_for(change.at);
  Curve& curve = curves_[{std::string(change.queue), std::string(change.label)}];
  extend(curve, change.at);
  curve.used = change.used;
}

void UsageCurves::make_room_for(Millis time) {
  for (; time / interval_ >= kMostIntervals; interval_ *= 2) {
    for (auto& [name, curve] : curves_) {
      std::vector<double> joined(curve.areas.size());
      for (std::size_t at = 0; at < curve.areas.size(); ++at)
        joined[at / types_ / 2 * types_ + at % types_] += curve.areas[at];
      curve.areas = std::move(joined);
    }
  }
}

void UsageCurves::extend(Curve& curve, Millis until) const {
  curve.areas.resize(static_cast<std::size_t>(kMostIntervals) * types_);
  while (curve.since < until) {
    const Millis index = curve.since / interval_;
    const Millis next = std::min((index + 1) * interval_, until);
    for (std::size_t type = 0; type < types_; ++type)
      curve.areas[static_cast<std::size_t>(index) * types_ + type] +=
          static_cast<double>(curve.used[type]) * static_cast<double>(next - curve.since);
    curve.since = next;
  }
}

void UsageCurves::write(JsonWriter& json, Millis end) {
  // A run in which all happens at once still shows what it left.
  end = std::max<Millis>(end, 1);
  make_room_for(end);
  json.begin_object().field("interval", interval_).field("end", end).key("curves").begin_array();
  for (auto& [name, curve] : curves_) {
    extend(curve, end);
    json.begin_object()
        .field("queue", printable(name.first))
        .field("label", printable(name.second))
        .key("used")
        .begin_array();
    for (std::size_t type = 0; type < types_; ++type) {
      json.begin_array();
      for (Millis start = 0; start < end; start += interval_) {
        const double area = curve.areas[static_cast<std::size_t>(start / interval_) * types_ + type];
        json.value(hadoop::to_long(
            hadoop::round_half_up(area / static_cast<double>(std::min(interval_, end - start)))));
      }
      json.end_array();
    }
    json.end_array().end_object();
  }
  json.end_array().end_object();
}

}  // namespace capsched::cli
