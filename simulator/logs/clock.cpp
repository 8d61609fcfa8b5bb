#include "simulator/logs/clock.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>

#include "core/text.hpp"
#include "plan/durations.hpp"
#include "simulator/clock_time.hpp"
#include "simulator/logs/clock_evidence.hpp"

namespace capsched::sim::logs {
namespace {

struct ClockChange {
  Millis last_before = 0;  ///< the local time of the last line on the old clock
  Millis first_after = 0;  ///< and of the first on the new one
  Millis step = 0;         ///< above 0 if it went forward
  std::string_view basis;
  // Stretches that are known to be on each side. After a step back, the local time does not tell.
  std::vector<std::size_t> earlier;
  std::vector<std::size_t> later;
};

/// Whether it holds a whole hour at which some country's clocks change: from 0:00 to 4:00, Friday to Sunday,
/// in March, April, or September to November. Going back, it need only touch one.
bool fits_calendar(const Silence& silence, Millis step) {
  using namespace std::chrono;
  constexpr Millis kDay = 24 * kHour;
  const Millis last_start = std::min(silence.to - std::max<Millis>(step, 0), silence.from + kDay);
  for (Millis start = (silence.from / kHour + 1) * kHour; start <= last_start; start += kHour) {
    const sys_days day{days(start / kDay)};
    const auto in_year = static_cast<unsigned>(year_month_day(day).month());
    const bool is_season = in_year == 3 || in_year == 4 || (in_year >= 9 && in_year <= 11);
    if (is_season && weekday(day).iso_encoding() >= 5 && start % kDay <= 3 * kHour) return true;
  }
  return false;
}

class ChangeFinder {
 public:
  ChangeFinder(const std::vector<Stretch>& stretches, const ClockEvidence& evidence)
      : stretches_(stretches), evidence_(evidence) {
    from_readings();
    from_reversals();
    from_silences();
    std::ranges::sort(changes, {}, &ClockChange::last_before);
  }

  std::vector<ClockChange> changes;
  std::int64_t quiet_hours = 0;  ///< silences that could have been changes, with nothing to show either way

 private:
  void from_readings() {
    const std::vector<ClockReading>& readings = evidence_.readings;
    for (std::size_t at = 1; at < readings.size(); ++at) {
      if (readings[at].offset == readings[at - 1].offset) continue;
      ClockChange change = change_between(readings[at - 1], readings[at]);
      for (std::size_t other = 0; other < readings.size(); ++other)
        (other < at ? change.earlier : change.later).push_back(readings[other].at.stretch());
      changes.push_back(std::move(change));
    }
  }

  [[nodiscard]] ClockChange change_between(const ClockReading& old, const ClockReading& next) const {
    const Millis step = next.offset - old.offset;
    ClockChange change{stretches_[old.at.stretch()].last, stretches_[next.at.stretch()].first, step,
                       "its UTC times show"};
    for (std::size_t at = 0; step < 0 && at < stretches_.size(); ++at) {
      const Millis back = step_back_at(stretches_, at);
      if (back > 0 && back <= kDisorder - step && stretches_[at - 1].last >= old.at.local() &&
          stretches_[at].first <= next.at.local())
        return {stretches_[at - 1].last, stretches_[at].first, step, change.basis};
    }
    const auto likelihood = [step](const Silence& silence) {
      return std::tuple(step > 0 && silence.is_straddled, fits_calendar(silence, step),
                        step > 0 ? -silence.length() : silence.length());
    };
    const Silence* best = nullptr;
    for (const Silence& silence : evidence_.silences) {
      if (silence.from < old.at.local() || silence.to > next.at.local() ||
          silence.length() < step - kDisorder)
        continue;
      if (best == nullptr || likelihood(silence) > likelihood(*best)) best = &silence;
    }
    return best != nullptr ? ClockChange{best->from, best->to, step, change.basis} : change;
  }

  void from_reversals() {
    const std::size_t known = changes.size();
    for (const auto& [cause, effect] : evidence_.reversals) {
      const Millis last = stretches_[cause].last;
      const Millis first = stretches_[effect].first;
      auto change = std::ranges::find_if(changes, [last](const ClockChange& other) {
        return other.step <= 0 && std::abs(other.last_before - last) <= std::max(kHour, -other.step);
      });
      if (change == changes.end()) {
        if (last - first > kHour + kDisorder || changes.size() >= kMostClockChanges) continue;
        change = changes.insert(change, {last, first, 0, "later lines have earlier times"});
      }
      change->earlier.push_back(cause);
      change->later.push_back(effect);
      if (std::max(change->last_before, last) - std::min(change->first_after, first) >
          kDisorder + std::max(kHour, -change->step))
        continue;
      change->last_before = std::max(change->last_before, last);
      change->first_after = std::min(change->first_after, first);
    }
    // A smaller step is a clock being set, or the other ResourceManager's clock.
    for (ClockChange& change : std::span(changes).subspan(known)) {
      const Millis back = change.last_before - change.first_after;
      change.step = back >= kHour / 2 ? -kHour : -back;
    }
  }

  void from_silences() {
    const std::vector<ClockReading>& readings = evidence_.readings;
    for (const Silence& silence : evidence_.silences) {
      if (silence.length() < kHour || silence.length() > kHour + 10 * kMinute) continue;
      if (!readings.empty() && readings.front().at.local() <= silence.from &&
          silence.to <= readings.back().at.local())
        continue;
      if (changes.size() < kMostClockChanges && (silence.is_straddled || fits_calendar(silence, kHour))) {
        changes.push_back({silence.from, silence.to, kHour,
                           silence.is_straddled ? "a container seems to take that hour to start"
                                                : "that hour has no line, on a night when clocks change"});
      } else {
        ++quiet_hours;
      }
    }
  }

  const std::vector<Stretch>& stretches_;
  const ClockEvidence& evidence_;
};

enum class Side : std::uint8_t { kUnknown, kEarlier, kLater };

/// Gives `side` to these stretches and to all that sorted `links` lead to from them, unless they have one.
void spread(std::vector<std::size_t> open, Side side, const std::vector<StretchLink>& links,
            std::vector<Side>& sides) {
  while (!open.empty()) {
    const std::size_t stretch = open.back();
    open.pop_back();
    if (sides[stretch] != Side::kUnknown) continue;
    sides[stretch] = side;
    auto link = std::ranges::lower_bound(links, stretch, {}, &StretchLink::first);
    for (; link != links.end() && link->first == stretch; ++link) open.push_back(link->second);
  }
}

std::vector<Side> sides_of(const ClockChange& change, const std::vector<Stretch>& stretches,
                           const std::vector<StretchLink>& to_effects,
                           const std::vector<StretchLink>& to_causes) {
  const Millis repeated = std::max<Millis>(-change.step, 0);
  std::vector<Side> sides(stretches.size(), Side::kUnknown);
  std::vector<std::size_t> later = change.later;
  for (std::size_t at = 0; at < stretches.size(); ++at) {
    const Stretch& stretch = stretches[at];
    if (stretch.first < change.last_before - repeated - kDisorder) {
      sides[at] = Side::kEarlier;
    } else if (stretch.first > change.last_before ||
               stretch.last > change.first_after + repeated + kDisorder) {
      sides[at] = Side::kLater;
    } else if (step_back_at(stretches, at) > 0 || stretch.first == change.first_after) {
      later.push_back(at);
    }
  }
  spread(change.earlier, Side::kEarlier, to_causes, sides);
  spread(std::move(later), Side::kLater, to_effects, sides);
  return sides;
}

LogNote note_on(const ClockChange& change) {
  const auto second = [](Millis time) { return format_clock_time(time - time % 1000); };
  return {change.step > 0 ? "clock_forward" : "clock_back", 1,
          fmt::format(
              "the clock went {} by {} between {} and {}, as {}; later times are given on the earlier clock",
              change.step > 0 ? "forward" : "back", describe_duration(std::abs(change.step)),
              second(change.last_before), second(change.first_after), change.basis)};
}

/// The whole days by which a log without dates is read as ahead of the UTC time of its first application.
Millis days_ahead(const LogFacts& facts) {
  constexpr Millis kDay = 24 * kHour;
  if (facts.undated_files == 0) return 0;
  std::pair<Stamp, Millis> first;
  for (const auto& [key, app] : facts.apps) {
    if (app.submitted && is_utc_time(app.summary.started))
      first = std::min(first, {app.submitted, app.summary.started});
  }
  return first.first ? std::llround(static_cast<double>(first.first.local() - first.second) / kDay) * kDay
                     : 0;
}

}  // namespace

Clock::Clock(const LogFacts& facts, std::vector<LogNote>& notes)
    : ahead_(facts.stretches.all().size(), days_ahead(facts)) {
  if (facts.undated_files > 0)
    notes.push_back(
        {"no_dates", 1,
         "the lines have no date that can be read, so each is taken to be within a day of the one before"});
  const std::vector<Stretch>& stretches = facts.stretches.all();
  const ClockEvidence evidence = gather_clock_evidence(facts);
  const ChangeFinder found(stretches, evidence);
  std::vector<StretchLink> to_causes;
  for (const auto& [cause, effect] : evidence.links) to_causes.emplace_back(effect, cause);
  std::ranges::sort(to_causes);
  for (const ClockChange& change : found.changes) {
    const std::vector<Side> sides = sides_of(change, stretches, evidence.links, to_causes);
    for (std::size_t at = 0; at < sides.size(); ++at)
      ahead_[at] += sides[at] == Side::kLater ? change.step : 0;
    notes.push_back(note_on(change));
  }
  if (found.quiet_hours > 0)
    notes.push_back({"quiet_hours", found.quiet_hours,
                     fmt::format("no change of the clock was seen in {} of about an hour",
                                 count_of(found.quiet_hours, "silence"))});
}

}  // namespace capsched::sim::logs
