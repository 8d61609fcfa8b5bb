// Each queue's usage and limits over a run, in a bounded number of equal intervals.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/json_writer.hpp"
#include "simulator/simulation.hpp"

namespace capsched::cli {

class UsageCurves {
 public:
  explicit UsageCurves(std::size_t types) : types_(types) {}

  void add(const sim::UsageChange& change);
  void set_limits(Millis at, const QueueTree& tree, const Resolution& resolution);
  /// Writes the Usage that render/html/model.js describes. It ends the run.
  void write(JsonWriter& json, Millis end);

 private:
  using Name = std::pair<std::string, std::string>;  ///< a queue and a label
  struct Curve {
    Millis since = 0;
    Resources used;
    std::vector<double> areas;  ///< by interval, then by resource type
    std::vector<Amount> peaks;  ///< the same
  };
  struct Step {
    Millis at = 0;
    Resources min;
    Resources max;
  };

  /// Doubles the interval until `time` falls in the last one at most.
  void make_room_for(Millis time);
  void extend(Curve& curve, Millis until) const;
  void raise_peaks(Curve& curve, Millis at) const;
  /// Keeps the first step, and the last of each interval.
  void thin(std::vector<Step>& steps) const;
  void write_curve(JsonWriter& json, const Curve& curve, Millis until) const;
  void write_steps(JsonWriter& json, const std::vector<Step>& steps) const;

  std::size_t types_;
  Millis interval_ = 1;
  Millis last_news_ = 0;  ///< when a usage last rose, or a limit changed
  std::map<Name, Curve> curves_;
  std::map<Name, std::vector<Step>> limits_;
};

}  // namespace capsched::cli
