#include "simulator/replay_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/text.hpp"
#include "plan/durations.hpp"

namespace capsched::sim {
namespace {

/// How far a clock may have been set, between two times of one record.
constexpr Millis kClockSlack = 60'000;
/// The same between a ResourceManager's start and a submission.
constexpr Millis kClockError = 86'400'000;
/// No ResourceManager stays up for longer, so no application starts later or lasts longer.
constexpr Millis kLongestUptime = 3'650 * Millis{86'400'000};
/// Averages that are past the whole of the largest clusters.
constexpr double kMostVcores = 1e6;
constexpr double kMostMemoryMb = 4e9;

std::int64_t record_figure(const JsonValue& value) { return value.integer(-kUnlimited); }

std::optional<Millis> start_in_id(std::string_view id) {
  const std::vector<std::string_view> parts = split(id, '_');
  Millis time = 0;
  if (parts.size() != 3 || parts[0] != "application") return std::nullopt;
  std::from_chars(parts[1].data(), parts[1].data() + parts[1].size(), time);
  // An id that was made up for a test or a demonstration has a small number there.
  return time > kLongestUptime ? std::optional(time) : std::nullopt;
}

}  // namespace

Record::Record(const JsonValue& app)
    : manager_started(start_in_id(app.required("id").text())),
      started(record_figure(app.required("startedTime"))),
      finished(app.optional("finishedTime") ? record_figure(app.required("finishedTime")) : 0),
      elapsed(record_figure(app.required("elapsedTime"))),
      memory_seconds(record_figure(app.required("memorySeconds"))),
      vcore_seconds(record_figure(app.required("vcoreSeconds"))) {
  if (const auto time = app.optional("launchTime")) launched = record_figure(*time);
}

std::optional<std::string> Record::fault() const {
  const std::optional<std::string> in_times = fault_in_times();
  return in_times ? in_times : fault_in_usage();
}

std::optional<std::string> Record::fault_in_times() const {
  if (started <= 0) return fmt::format("startedTime is {}", started);
  if (manager_started &&
      (*manager_started - started > kClockError || started - *manager_started > kLongestUptime))
    return fmt::format("startedTime is {}, and its id says that the ResourceManager started at {}", started,
                       *manager_started);
  if (elapsed < 0 || elapsed > kLongestUptime) return fmt::format("elapsedTime is {}", elapsed);
  const Millis launch = launched.value_or(0);
  const Millis wait = launch > 0 ? launch - started : 0;
  if (wait < -kClockSlack || wait > elapsed + kClockSlack)
    return fmt::format("launchTime is {}, outside the {} from its startedTime of {}", launch,
                       describe_duration(elapsed), started);
  if (finished > 0 && (finished < started || std::abs(finished - started - elapsed) > kClockSlack))
    return fmt::format("finishedTime is {}, which is not its elapsedTime of {} after its startedTime of {}",
                       finished, elapsed, started);
  return std::nullopt;
}

std::optional<std::string> Record::fault_in_usage() const {
  const std::string figures =
      fmt::format("memorySeconds is {} and vcoreSeconds is {}", memory_seconds, vcore_seconds);
  if (memory_seconds < 0 || vcore_seconds < 0 || vcore_seconds > memory_seconds) return figures;
  const double seconds = static_cast<double>(running_time()) / 1000;
  if (static_cast<double>(vcore_seconds) <= kMostVcores * seconds &&
      static_cast<double>(memory_seconds) <= kMostMemoryMb * seconds)
    return std::nullopt;
  return fmt::format("{}, more than any cluster gives in {}", figures, describe_duration(running_time()));
}

Millis Record::running_time() const {
  if (!launched) return elapsed;
  if (*launched <= 0) return memory_seconds > 0 ? elapsed : 0;
  const Millis after_launch = elapsed - std::clamp<Millis>(*launched - started, 0, elapsed);
  // An AM's usage counts from its allocation, so one that ends as it is launched has still held its
  // container.
  return memory_seconds > 0 ? std::max(after_launch, std::min<Millis>(elapsed, 1000)) : after_launch;
}

}  // namespace capsched::sim
