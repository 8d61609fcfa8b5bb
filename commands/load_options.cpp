#include "commands/load_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/options.hpp"
#include "core/text.hpp"
#include "simulator/clock_time.hpp"

namespace capsched::commands {
namespace {

constexpr Millis kHour = 3'600'000;
constexpr double kLargestFactor = 1000;

/// A date, a time of day or both, with or without seconds. A time of day is on the day of `start`, or on the
/// next if it is before `not_before`.
std::optional<Millis> read_clock(std::string text, Millis start, Millis not_before) {
  std::ranges::replace(text, ' ', 'T');
  std::ranges::replace(text, ',', '.');  // as log4j writes it
  const bool has_date = text.find('-') != std::string::npos;
  if (!has_date)
    text.insert(0, sim::format_clock_time(start).substr(0, 11) + (text.find(':') == 1 ? "0" : ""));
  if (text.find('T') == std::string::npos) text += "T00:00";
  if (std::ranges::count(text, ':') == 1) text += ":00";
  const std::optional<Millis> time = sim::parse_clock_time(text);
  return time && !has_date && *time < not_before ? *time + sim::kDayLength : time;
}

/// In the workload's time. It may be before 0.
Millis read_moment(const std::string& flag, const std::string& typed, std::optional<Millis> start,
                   Millis not_before) {
  if (typed.find(':') == std::string::npos && std::ranges::count(typed, '-') < 2)
    return read_duration(flag, typed);
  const std::optional<Millis> time = read_clock(typed, start.value_or(0), start.value_or(0) + not_before);
  if (!time) {
    refuse_request(fmt::format("{} {} is no time", flag, quote(typed)),
                   "write 2030-01-07T09:30, 09:30, or the time from the start, such as 2h");
  }
  if (!start) {
    refuse_request(
        fmt::format("{} {} is a clock time, and the workload has no \"start\"", flag, quote(typed)),
        "write the time from its start, such as 2h");
  }
  return *time - *start;
}

}  // namespace

sim::Window LoadOptions::window(std::optional<Millis> start) const {
  sim::Window window;
  // "--from 09:00 --to 10:00" on a log that starts at 09:05 means that same hour, and not tomorrow's.
  const auto opens = [&](Millis not_before) {
    return from.empty() ? 0 : read_moment("--from", from, start, not_before);
  };
  const auto closes = [&](Millis after) { return read_moment("--to", to, start, after + 1); };
  Millis first = opens(to.empty() ? -kHour : -sim::kDayLength);
  if (!to.empty() && closes(first) <= 0) first = opens(0);
  window.from = std::max<Millis>(first, 0);
  if (to.empty()) return window;
  window.to = closes(first);
  if (*window.to <= first && !from.empty())
    refuse_request(fmt::format("--to {} is not after --from {}", quote(to), quote(from)));
  return window;
}

std::vector<sim::Scale> LoadOptions::scales() const {
  std::vector<sim::Scale> read;
  for (const std::string& typed : scale) {
    const std::size_t equals = typed.rfind('=');
    const std::optional<double> factor = parse_all<double>(std::string_view(typed).substr(equals + 1));
    if (equals == 0 || !factor || !(*factor >= 0 && *factor <= kLargestFactor)) {
      refuse_request(fmt::format("--scale {} is not FACTOR or QUEUE=FACTOR, with a factor from 0 to {}",
                                 quote(typed), kLargestFactor),
                     "write, for example, 1.5 or root.etl=2");
    }
    read.push_back({equals == std::string::npos ? "" : typed.substr(0, equals), *factor});
  }
  return read;
}

void LoadOptions::require_apps(const sim::Workload& cut, std::optional<Millis> start, Millis last) const {
  if (!has_window() || !cut.apps.empty()) return;
  refuse_request("no application runs in the window of --from and --to",
                 start ? fmt::format("they are submitted from {} to {}", sim::format_clock_time(*start),
                                     sim::format_clock_time(*start + last - last % 1000))
                       : "the last is submitted at " + describe_duration(last),
                 {cut.file});
}

sim::Renames read_renames(const std::vector<std::string>& typed) {
  sim::Renames renames;
  for (const std::string& pair : typed) {
    const std::vector<std::string_view> sides = split_list(pair, '=');
    if (sides.size() != 2)
      refuse_request(fmt::format("--renamed {} is not OLD=NEW", quote(pair)),
                     "write, for example, root.etl=root.batch");
    renames[std::string(sides[0])] = sides[1];
  }
  return renames;
}

}  // namespace capsched::commands
