#include "simulator/logs/clock_evidence.hpp"

#include <algorithm>
#include <cmath>

namespace capsched::sim::logs {
namespace {

constexpr Millis kExpiry = 10 * kMinute;

Millis utc_of(const ClockReading& reading) { return reading.at.local() - reading.offset; }

/// Zones differ by whole half hours. An offset that does not is of a line that was logged late, and is
/// dropped.
void round_offsets(std::vector<ClockReading>& readings) {
  constexpr Millis kHalfHour = kHour / 2;
  constexpr Millis kLate = 30'000;
  if (readings.empty()) return;
  const auto middle = readings.begin() + std::ssize(readings) / 2;
  std::ranges::nth_element(readings, middle, {}, &ClockReading::offset);
  const Millis usual = middle->offset;
  const auto rounded = [usual](Millis offset) {
    return usual + std::llround(static_cast<double>(offset - usual) / kHalfHour) * kHalfHour;
  };
  std::erase_if(readings, [&](const ClockReading& reading) {
    return std::abs(reading.offset - usual) > 26 * kHour ||
           std::abs(reading.offset - rounded(reading.offset)) > kLate;
  });
  for (ClockReading& reading : readings) reading.offset = rounded(reading.offset);
}

/// A clock changes twice a year. Readings that say far more are of logs that do not belong together.
bool are_consistent(const std::vector<ClockReading>& readings) {
  constexpr Millis kMonth = kHour * 24 * 30;
  Millis changes = 0;
  for (std::size_t at = 1; at < readings.size(); ++at)
    changes += readings[at].offset != readings[at - 1].offset ? 1 : 0;
  return changes == 0 ||
         changes <= std::min<Millis>(2 + (utc_of(readings.back()) - utc_of(readings.front())) / kMonth,
                                     kMostClockChanges);
}

std::vector<ClockReading> readings_of(const LogFacts& facts) {
  std::vector<ClockReading> readings;
  const std::vector<Stretch>& stretches = facts.stretches.all();
  for (std::size_t at = 0; at < stretches.size(); ++at) {
    if (const std::optional<Millis> zone = stretches[at].zone) {
      readings.push_back({Stamp(stretches[at].first, at), *zone});
      readings.push_back({Stamp(stretches[at].last, at), *zone});
    }
  }
  const auto add = [&readings](Stamp at, Millis utc) {
    if (at && is_utc_time(utc)) readings.push_back({at, at.local() - utc});
  };
  for (const auto& [key, app] : facts.apps) {
    add(app.submitted, app.summary.started);
    add(app.launched, app.launched_utc);
    add(app.stopped, app.summary.finished);
  }
  round_offsets(readings);
  std::ranges::sort(readings, {},
                    [](const ClockReading& reading) { return std::pair(utc_of(reading), reading.at); });
  if (!are_consistent(readings)) readings.clear();
  return readings;
}

class LinkFinder {
 public:
  LinkFinder(const LogFacts& facts, ClockEvidence& into)
      : stretches_(facts.stretches.all()), evidence_(into) {
    for (std::size_t at = 1; at < stretches_.size(); ++at) {
      if (stretches_[at].follows && step_back_at(stretches_, at) == 0)
        evidence_.links.emplace_back(at - 1, at);
    }
    std::vector<std::pair<AppKey, Stamp>> submissions;
    for (const auto& [key, app] : facts.apps) {
      if (app.submitted) submissions.emplace_back(key, app.submitted);
      add_app(app);
    }
    add_submissions(std::move(submissions));
    for (std::vector<StretchLink>* links : {&evidence_.links, &evidence_.reversals}) {
      std::ranges::sort(*links);
      links->erase(std::unique(links->begin(), links->end()), links->end());
    }
    std::ranges::sort(straddles_);
  }

  [[nodiscard]] bool is_straddled(const Silence& silence) const {
    const auto found = std::ranges::lower_bound(straddles_, silence.to - kHour - kExpiry);
    return found != straddles_.end() && *found <= silence.from;
  }

 private:
  void link(Stamp cause, Stamp effect) {
    if (!cause || !effect || cause.stretch() == effect.stretch()) return;
    const StretchLink pair(cause.stretch(), effect.stretch());
    if (evidence_.links.empty() || evidence_.links.back() != pair) evidence_.links.push_back(pair);
    if (effect.local() < cause.local() - kDisorder) evidence_.reversals.push_back(pair);
  }

  void link_quick(Stamp cause, Stamp effect) {
    link(cause, effect);
    if (!cause || !effect) return;
    const Millis wait = effect.local() - cause.local();
    if (wait >= kHour && wait <= kHour + kExpiry) straddles_.push_back(cause.local());
  }

  void add_app(const AppFacts& app) {
    link(app.submitted, app.finished);
    for (const auto& [number, attempt] : app.attempts) {
      for (const auto& [serial, container] : attempt.containers.all()) {
        link(app.submitted, container.allocated);
        link_quick(container.allocated, container.acquired);
        link_quick(container.acquired, container.running);
        link(container.allocated, container.ended);
      }
    }
  }

  /// A client may be slow to use its id, so the order of ids only confirms a step back that a file shows.
  void add_submissions(std::vector<std::pair<AppKey, Stamp>> submissions) {
    std::ranges::sort(submissions);
    for (std::size_t at = 1; at < submissions.size(); ++at) {
      const Stamp cause = submissions[at - 1].second;
      const Stamp effect = submissions[at].second;
      if (effect.stretch() == cause.stretch() + 1 && step_back_at(stretches_, effect.stretch()) > 0)
        link(cause, effect);
    }
  }

  const std::vector<Stretch>& stretches_;
  ClockEvidence& evidence_;
  std::vector<Millis> straddles_;  ///< when each began
};

}  // namespace

Millis step_back_at(const std::vector<Stretch>& stretches, std::size_t stretch) {
  const Millis back = stretches[stretch].follows ? stretches[stretch - 1].last - stretches[stretch].first : 0;
  return back > kDisorder ? back : 0;
}

ClockEvidence gather_clock_evidence(const LogFacts& facts) {
  ClockEvidence evidence;
  if (facts.stretches.all().size() < 2) return evidence;
  evidence.readings = readings_of(facts);
  const LinkFinder links(facts, evidence);
  std::vector<Stretch> by_time = facts.stretches.all();
  std::ranges::sort(by_time, {}, &Stretch::first);
  Millis covered = by_time.front().last;
  for (const Stretch& stretch : by_time) {
    if (Silence silence{covered, stretch.first}; silence.length() > 0) {
      silence.is_straddled = links.is_straddled(silence);
      evidence.silences.push_back(silence);
    }
    covered = std::max(covered, stretch.last);
  }
  return evidence;
}

}  // namespace capsched::sim::logs
