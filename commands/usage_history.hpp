// Each queue's usage, pending demand and limits over a run, in a bounded number of equal intervals.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "simulator/simulation.hpp"

namespace capsched::commands {

struct UsageHistory {
  using Series = std::vector<std::vector<Amount>>;  ///< by resource type, then by interval
  /// A guarantee and a maximum, from an instant on.
  struct Limits {
    Millis at = 0;
    Resources min;
    Resources max;
  };
  struct Curve {
    std::string queue;
    std::string label;
    Series averages;
    Series peaks;
    Series pending;  ///< the average of what was asked for and not yet granted
    std::vector<Limits> limits;
  };

  Millis interval = 1;
  Millis end = 0;             ///< of the run
  Millis until = 0;           ///< of the curves: later, if the run's last instant changed something
  std::vector<Curve> curves;  ///< of the queues that held or asked for anything
};

class UsageRecorder {
 public:
  explicit UsageRecorder(std::size_t types) : types_(types) {}

  void add(const sim::UsageChange& change);
  void add(const sim::PendingChange& change);
  void set_limits(Millis at, const QueueTree& tree, const Resolution& resolution);
  [[nodiscard]] UsageHistory finish(Millis end);

 private:
  using Name = std::pair<std::string, std::string>;  ///< a queue and a label
  using Step = UsageHistory::Limits;
  struct Cell {
    double area = 0;
    Amount peak = 0;
    double pending_area = 0;
  };
  struct Curve {
    Millis since = 0;
    Resources used;
    std::vector<double> pending;
    std::vector<std::vector<Cell>> cells;  ///< by resource type, then by interval
  };

  /// Doubles the interval until `time` falls in the last one at most.
  void make_room_for(Millis time);
  void extend(Curve& curve, Millis until) const;
  /// Counts the present usage from `since` to `until`, which is within its interval or at the end of it.
  void hold(Curve& curve, Millis until) const;
  /// Keeps the first step, and the last of each interval.
  void thin(std::vector<Step>& steps) const;

  std::size_t types_;
  Millis interval_ = 1;
  Millis last_news_ = 0;  ///< when a usage last rose, or a limit changed
  std::map<Name, Curve> curves_;
  std::map<Name, std::vector<Step>> limits_;
};

}  // namespace capsched::commands
