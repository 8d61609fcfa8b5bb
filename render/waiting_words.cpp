#include "render/waiting_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "simulator/clock_time.hpp"

namespace capsched::render {
namespace {

constexpr Millis kSecond = 1'000;
constexpr Millis kMinute = 60 * kSecond;
constexpr Millis kHour = 60 * kMinute;
constexpr Millis kDay = 24 * kHour;

constexpr std::size_t kMostCodes = 4;
constexpr std::size_t kMostCausesOfCode = 3;

/// "KEY = VALUE". A key of the queue that the cause names goes without that queue's path.
std::string describe_setting(const sim::WaitingCause& cause) {
  std::string_view key = short_key(cause.key);
  const std::string_view owner = std::string_view(cause.what).substr(0, cause.what.find("'s "));
  if (key.size() > owner.size() && key.starts_with(owner) && key[owner.size()] == '.')
    key.remove_prefix(owner.size() + 1);
  return cause.value.empty() ? fmt::format("{} is not set", key) : fmt::format("{} = {}", key, cause.value);
}

/// Whether the key belongs to the remark: nodes have none of their own.
bool has_key_of_remark(const sim::WaitingCause& cause) {
  return !cause.remark.empty() && cause.what.starts_with(cause.kind);
}

std::string percent_of(Millis part, Millis whole) {
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
  return percent < 0.5 ? "<1%" : decimal(percent, 0) + "%";
}

void add_remark(std::vector<CauseRow>& rows, const sim::WaitingCause& cause, std::string_view indent) {
  if (cause.remark.empty()) return;
  const bool has_key = has_key_of_remark(cause) && !cause.key.empty();
  rows.push_back({.text = fmt::format("{}{}{}", indent, cause.remark,
                                      has_key ? fmt::format(" ({})", describe_setting(cause)) : "")});
}

void add_parts(std::vector<CauseRow>& rows, const CauseGroup& group, const sim::Outcome& outcome, bool all) {
  const std::span<const sim::Waited> causes = group.causes;
  const std::size_t listed =
      all || causes.size() <= kMostCausesOfCode + 1 ? causes.size() : kMostCausesOfCode;
  for (const auto& [id, time] : causes.first(listed)) {
    const sim::WaitingCause& cause = outcome[id];
    if (has_key_of_remark(cause)) {
      add_remark(rows, cause, "  ");
    } else {
      rows.push_back(
          {.text = "  " + describe_cause(cause) + (cause.remark.empty() ? "" : "; " + cause.remark)});
    }
    rows.back().time = describe_span(time);
    if (cause.what == cause.kind && cause.remark.empty() && cause.key.empty()) rows.pop_back();
  }
  if (listed == causes.size()) return;
  rows.push_back({.time = describe_span(total_of(causes.subspan(listed))),
                  .text = fmt::format("  {} more", with_commas(std::ssize(causes.subspan(listed))))});
}

}  // namespace

std::string describe_span(Millis span) {
  struct Units {
    Millis below, large, small;
    std::string_view large_name, small_name;
  };
  constexpr std::array<Units, 3> kUnits{{{kHour, kMinute, kSecond, "min", "s"},
                                         {2 * kDay, kHour, kMinute, "h", "min"},
                                         {kUnlimited, kDay, kHour, "d", "h"}}};
  if (span < kMinute - 50) return describe_duration(span);
  const Units& units =
      *std::ranges::find_if(kUnits, [&](const Units& each) { return span + each.small / 2 < each.below; });
  const Millis rounded = span + units.small / 2;
  const Millis rest = rounded % units.large / units.small;
  return fmt::format("{} {}{}", with_commas(rounded / units.large), units.large_name,
                     rest == 0 ? "" : fmt::format(" {} {}", rest, units.small_name));
}

std::string describe_span(std::optional<Millis> span) { return span ? describe_span(*span) : "-"; }

std::string describe_clock_time(Millis time) {
  return replace_all(sim::format_clock_time(time - time % kSecond), "T", " ");
}

std::string describe_change(Millis before, Millis after) {
  if (before == 0) return "";
  const double percent = std::round(100 * static_cast<double>(after - before) / static_cast<double>(before));
  return percent == 0 ? "0%" : fmt::format("{:+.0f}%", percent);
}

std::string RunClock::operator()(std::optional<Millis> at) const {
  if (!at || !start_) return describe_span(at);
  const std::string time = describe_clock_time(*start_ + *at);
  const bool is_one_day = *start_ / kDay == (*start_ + std::max(end_, *at)) / kDay;
  return is_one_day ? time.substr(time.find(' ') + 1) : time;
}

std::string describe_scheduler(sim::SchedulerKind kind, std::string_view why, HadoopVersion version) {
  return fmt::format("{} (Hadoop {}{}), because {}", name_of(kind), name_of(version),
                     kind == sim::SchedulerKind::kStock ? "'s own" : " with the plugin", why);
}

std::string describe_scheduler(const commands::Run& run) {
  return describe_scheduler(run.outcome.scheduler, run.why_scheduler, run.checked.tree.settings.version);
}

Millis total_of(std::span<const sim::Waited> waited) {
  Millis total = 0;
  for (const sim::Waited& one : waited) total = std::min(total + one.time, kEndOfTime);
  return total;
}

std::string describe_cause(const sim::WaitingCause& cause) {
  if (cause.key.empty() || has_key_of_remark(cause)) return cause.what;
  return fmt::format("{} ({})", cause.what, describe_setting(cause));
}

std::string describe_waited(std::span<const sim::Waited> waited, const sim::Outcome& outcome,
                            std::size_t most) {
  // Causes that differ only in why preemption did not help read the same.
  std::vector<std::pair<std::string, Millis>> parts;
  for (const auto& [id, time] : waited) {
    const sim::WaitingCause& cause = outcome[id];
    const bool is_limit = cause.what.find("'s ") != std::string::npos || cause.code == reason::kLocalityDelay;
    std::string text = (is_limit ? "on " : "for ") + describe_cause(cause);
    const auto known = std::ranges::find(parts, text, &decltype(parts)::value_type::first);
    (known != parts.end() ? *known : parts.emplace_back(std::move(text), 0)).second += time;
  }
  std::ranges::stable_sort(parts, std::greater(), &decltype(parts)::value_type::second);
  while (parts.size() > 2 && parts.size() - 1 > most) {
    const Millis last = parts.back().second;
    parts.pop_back();
    parts.back() = {"for other causes", parts.back().second + last};
  }
  std::string words;
  for (const auto& [text, time] : parts)
    words += fmt::format("{}{} {}", words.empty() ? "" : ", ", describe_span(time), text);
  return words;
}

std::vector<CauseGroup> group_by_code(std::span<const sim::Waited> waited, const sim::Outcome& outcome) {
  std::vector<CauseGroup> groups;
  for (const sim::Waited& one : waited) {
    const sim::WaitingCause& cause = outcome[one.cause];
    const auto known = std::ranges::find(groups, cause.code, &CauseGroup::code);
    (known != groups.end() ? *known : groups.emplace_back(CauseGroup{cause.code, cause.kind}))
        .causes.push_back(one);
  }
  for (CauseGroup& group : groups) group.time = total_of(group.causes);
  std::ranges::stable_sort(groups, std::greater(), &CauseGroup::time);
  return groups;
}

std::vector<CauseRow> cause_rows(const sim::Outcome& outcome, bool all) {
  const std::vector<sim::Waited>& waited = outcome.queues.front().waited;
  const Millis total = total_of(waited);
  const std::vector<CauseGroup> groups = group_by_code(waited, outcome);
  const std::size_t listed = all || groups.size() <= kMostCodes + 1 ? groups.size() : kMostCodes;
  std::vector<CauseRow> rows;
  for (const CauseGroup& group : std::span(groups).first(listed)) {
    const sim::WaitingCause& first = outcome[group.causes.front().cause];
    const bool is_one = group.causes.size() == 1;
    rows.push_back({percent_of(group.time, total), describe_span(group.time), std::string(group.code),
                    is_one ? describe_cause(first) : std::string(group.kind)});
    // The parts of what costs next to nothing are not worth their lines.
    if (!all && group.time < total / 50) continue;
    is_one ? add_remark(rows, first, "  ") : add_parts(rows, group, outcome, all);
  }
  if (listed == groups.size()) return rows;
  Millis rest = 0;
  std::vector<std::string> kinds;
  for (const CauseGroup& group : std::span(groups).subspan(listed)) {
    rest = std::min(rest + group.time, kEndOfTime);
    kinds.emplace_back(group.kind);
  }
  rows.push_back({percent_of(rest, total), describe_span(rest), "others", list_of(kinds, 3)});
  return rows;
}

}  // namespace capsched::render
