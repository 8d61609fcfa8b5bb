// Each queue's usage over a run, as averages over a bounded number of equal intervals.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/json_writer.hpp"
#include "sim/simulation.hpp"

namespace capsched::cli {

class UsageCurves {
 public:
  explicit UsageCurves(std::size_t types) : types_(types) {}

  void add(const sim::UsageChange& change);
  /// Writes an object with `interval` and `end` in milliseconds, and `curves`. It ends the run.
  void write(JsonWriter& json, Millis end);

 private:
  struct Curve {
    Millis since = 0;
    Resources used;
    std::vector<double> areas;  ///< by interval, then by resource type
  };

  /// Doubles the interval until `time` falls in the last one at most.
  void make_room_for(Millis time);
  void extend(Curve& curve, Millis until) const;

  std::size_t types_;
  Millis interval_ = 1;
  std::map<std::pair<std::string, std::string>, Curve> curves_;  ///< by queue and label
};

}  // namespace capsched::cli
