// What a log shows of its own clock.
#pragma once

#include <utility>
#include <vector>

#include "simulator/logs/facts.hpp"

namespace capsched::sim::logs {

/// A line whose UTC time is known too: from its zone, or from an application's summary or launch time.
struct ClockReading {
  Stamp at;
  Millis offset = 0;  ///< local time less UTC
};

/// Stretches, by their positions, of which the first has a cause and the second its effect.
using StretchLink = std::pair<std::size_t, std::size_t>;

/// Local times between which no file has a line.
struct Silence {
  Millis from = 0;
  Millis to = 0;
  /// Whether a container seems to have waited an hour across it for a step that Hadoop gives up on after ten
  /// minutes.
  bool is_straddled = false;

  [[nodiscard]] Millis length() const { return to - from; }
};

struct ClockEvidence {
  std::vector<ClockReading> readings;  ///< by UTC; none if they contradict each other
  std::vector<StretchLink> links;      ///< sorted
  std::vector<StretchLink> reversals;  ///< links whose effect has an earlier local time than its cause
  std::vector<Silence> silences;       ///< by time
};

/// Whether a figure in a message can be a time, from 1970 to 2099.
[[nodiscard]] constexpr bool is_utc_time(Millis figure) { return figure > 0 && figure < 4'102'444'800'000; }

/// No real log has more.
inline constexpr std::size_t kMostClockChanges = 100;

[[nodiscard]] ClockEvidence gather_clock_evidence(const LogFacts& facts);

/// By how much a stretch starts before the end of the one before it in its file; 0 if it does not.
[[nodiscard]] Millis step_back_at(const std::vector<Stretch>& stretches, std::size_t stretch);

}  // namespace capsched::sim::logs
