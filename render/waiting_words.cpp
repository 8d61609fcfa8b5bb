#include "render/waiting_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "simulator/clock_time.hpp"

namespace capsched::render {
namespace {

constexpr Millis kSecond = 1'000;
constexpr Millis kMinute = 60 * kSecond;
constexpr Millis kHour = 60 * kMinute;
constexpr Millis kDay = 24 * kHour;

/// One part in so many is not worth a word.
constexpr Millis kNegligible = 200;
constexpr std::size_t kMostCodes = 4;
constexpr std::size_t kMostCausesOfCode = 3;

/// "KEY = VALUE". A key of the queue that the cause names goes without that queue's path.
std::string describe_setting(const sim::WaitingCause& cause) {
  std::string_view key = short_key(cause.key);
  const std::string_view owner = std::string_view(cause.what).substr(0, cause.what.rfind("'s "));
  if (key.size() > owner.size() && key.starts_with(owner) && key[owner.size()] == '.')
    key.remove_prefix(owner.size() + 1);
  return cause.value.empty() ? fmt::format("{} is not set", key) : fmt::format("{} = {}", key, cause.value);
}

std::string percent_of(Millis part, Millis whole) {
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
  return percent < 0.5 ? "<1%" : decimal(percent, 0) + "%";
}

/// Some causes that read the same.
struct Part {
  std::string text;
  Millis time = 0;
  std::string_view besides;  ///< of the longest that has one
  Millis besides_time = 0;   ///< of all that have one
  bool has_other_besides = false;
};

/// The longest first.
template <class InWords>
std::vector<Part> merge_alike(std::span<const sim::Waited> waited, const sim::Outcome& outcome,
                              const InWords& in_words) {
  std::vector<Part> parts;
  std::map<std::string, std::size_t> known;
  for (const auto& [id, time] : waited) {
    const Part next = in_words(outcome[id]);
    const auto [entry, is_new] = known.try_emplace(next.text, parts.size());
    Part& part = is_new ? parts.emplace_back(next) : parts[entry->second];
    part.time = std::min(part.time + time, kEndOfTime);
    if (next.besides.empty()) continue;
    if (part.besides.empty()) part.besides = next.besides;
    part.has_other_besides |= part.besides != next.besides;
    part.besides_time = std::min(part.besides_time + time, kEndOfTime);
  }
  std::ranges::stable_sort(parts, std::greater(), &Part::time);
  return parts;
}

/// What a cause adds to its code. Where it has a key of its own, preemption is told of only with `all`.
Part as_part(const sim::WaitingCause& cause, bool all) {
  std::string text = describe_cause(cause);
  if (text == cause.kind) text.clear();
  if (cause.remark.empty() || !(all || cause.key_is_of_remark)) return {std::move(text)};
  text += (text.empty() ? "" : ": ") + describe_remark(cause);
  if (all && !cause.besides.empty()) return {text + "; besides, " + cause.besides};
  return {.text = std::move(text), .besides = cause.besides};
}

void add_parts(std::vector<CauseRow>& rows, const CauseGroup& group, const sim::Outcome& outcome, bool all) {
  std::vector<Part> parts =
      merge_alike(group.causes, outcome, [&](const sim::WaitingCause& cause) { return as_part(cause, all); });
  const auto add_besides = [&](const Part& part) {
    if (part.besides_time <= part.time / 10) return;
    const std::string when = part.besides_time < part.time ? " for " + describe_span(part.besides_time) : "";
    rows.push_back(
        {.text = fmt::format("    also in the way{}{} {}", when,
                             part.has_other_besides ? ", among other things:" : ":", part.besides)});
  };
  if (parts.size() == 1 && !parts.front().text.empty()) {
    const bool is_remark = outcome[group.causes.front().cause].key_is_of_remark;
    (is_remark ? rows.emplace_back() : rows.back()).text = (is_remark ? "  " : "") + parts.front().text;
    return add_besides(parts.front());
  }
  // The parts of what costs next to nothing are not worth their lines.
  if (!all && group.time < total_of(outcome.queues.front().waited) / 50) return;
  std::erase_if(parts, [](const Part& part) { return part.text.empty(); });
  if (parts.empty()) return;
  if (!all) parts.resize(std::min(parts.size(), kMostCausesOfCode));
  Millis rest = group.time;
  for (const Part& part : parts) {
    rows.push_back({.time = describe_span(part.time), .text = "  " + part.text});
    add_besides(part);
    rest -= part.time;
  }
  if (rest > (all ? 0 : group.time / kNegligible))
    rows.push_back({.time = describe_span(rest), .text = "  the rest"});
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
  if (!at) return "-";
  if (!start_) {
    const Millis since = *at + kSecond / 2;
    return fmt::format("{}:{:02}:{:02}", since / kHour, since % kHour / kMinute, since % kMinute / kSecond);
  }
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
  if (cause.key.empty() || cause.key_is_of_remark) return cause.what;
  return fmt::format("{} ({})", cause.what, describe_setting(cause));
}

std::string describe_remark(const sim::WaitingCause& cause) {
  if (cause.key.empty() || !cause.key_is_of_remark) return cause.remark;
  return fmt::format("{} ({})", cause.remark, describe_setting(cause));
}

std::string describe_waited(std::span<const sim::Waited> waited, const sim::Outcome& outcome,
                            std::size_t most) {
  std::vector<Part> parts = merge_alike(waited, outcome, [](const sim::WaitingCause& cause) {
    return Part{(cause.is_limit ? "on " : "for ") + describe_cause(cause)};
  });
  const Millis total = total_of(waited);
  while (most != SIZE_MAX && parts.size() > 1 && parts.back().time < total / kNegligible) parts.pop_back();
  while (parts.size() > 2 && parts.size() - 1 > most) {
    const Millis last = parts.back().time;
    parts.pop_back();
    parts.back() = {"for other causes", parts.back().time + last};
  }
  std::string words = parts.size() > 1 ? describe_span(total) + ": " : "";
  for (const Part& part : parts)
    words += fmt::format("{}{} {}", &part == parts.data() ? "" : ", ", describe_span(part.time), part.text);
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
    rows.push_back({percent_of(group.time, total), describe_span(group.time), std::string(group.code),
                    std::string(group.kind)});
    if (group.code == reason::kHeartbeats) rows.back().text += ", with no limit in the way";
    add_parts(rows, group, outcome, all);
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
