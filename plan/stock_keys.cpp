#include "plan/stock_keys.hpp"

#include <algorithm>

#include "engine/queues/scheduler_checks.hpp"
#include "plan/monitor_reader.hpp"

namespace capsched {
namespace {

StockRelease stock_release(HadoopVersion version) {
  if (has(version, Trait::kOtherLabelsAsksTested)) return StockRelease::k35;
  return has(version, Trait::kPreemptionSharesAllResources) ? StockRelease::k34 : StockRelease::k33;
}

std::optional<Millis> asynchronous_interval(const KeyReader& keys) {
  constexpr Millis kHour = 3'600'000;
  if (!schedules_asynchronously(keys)) return std::nullopt;
  return std::clamp<Millis>(keys.long_integer(Key::kAsynchronousInterval), 1, kHour);
}

}  // namespace

StockScheduling stock_scheduling_in(const QueueTree& tree, const StockScheduling* running) {
  const MonitorReader reader(tree);
  const KeyReader keys = reader.scheduler();
  return {.release = stock_release(tree.settings.version),
          .multiple_assignments = keys.boolean(Key::kMultipleAssignments),
          .assignments_per_heartbeat = keys.integer(Key::kAssignmentsPerHeartbeat),
          // Hadoop takes 1 for anything less.
          .off_switch_per_heartbeat = std::max(keys.integer(Key::kOffSwitchPerHeartbeat), 1),
          .asynchronous_interval =
              running != nullptr ? running->asynchronous_interval : asynchronous_interval(keys),
          .continue_looking = keys.boolean(Key::kLookPastReservations)};
}

}  // namespace capsched
