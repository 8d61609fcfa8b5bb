// Takes changes of the clock out of a log's local times. docs/logs.md gives the rules.
#pragma once

#include <vector>

#include "simulator/logs/facts.hpp"

namespace capsched::sim::logs {

class Clock {
 public:
  /// Adds what it has assumed to `notes`.
  Clock(const LogFacts& facts, std::vector<LogNote>& notes);

  /// On the clock of the log's start. kNotLogged for a stamp that is not set.
  [[nodiscard]] Millis time_of(Stamp stamp) const {
    if (!stamp) return kNotLogged;
    const Millis time = stamp.local() - ahead_[stamp.stretch()];
    return time > 0 ? time : 0;
  }

 private:
  std::vector<Millis> ahead_;  ///< of that clock, by stretch
};

}  // namespace capsched::sim::logs
