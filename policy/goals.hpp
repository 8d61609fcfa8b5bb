// Holds a run to a policy's goals.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "policy/policy.hpp"
#include "simulator/outcome.hpp"
#include "simulator/workload.hpp"

namespace capsched::policy {

/// A goal with its applications. A pattern of queues gives one for each queue that has some.
struct Target {
  Goal goal;
  std::string queue;              ///< a full path; empty for all
  std::vector<std::size_t> apps;  ///< positions in the workload
  std::vector<Millis> deadlines;  ///< of a finish: one for each of those, in the workload's time

  /// Such as "root.adhoc: p95 wait".
  [[nodiscard]] std::string subject() const;
};

/// What one run makes of a target.
struct Figure {
  Millis value = 0;  ///< for a finish, how late the worst application is; negative if it is early
  double ratio = 0;  ///< of the time taken to the time allowed
  /// Applications that never got that far. The time until the run's end counts for them.
  std::size_t unfinished = 0;
  std::size_t worst = 0;  ///< the position in the workload of the application that took longest

  [[nodiscard]] bool is_met() const { return ratio <= 1 && unfinished == 0; }
};

/// Throws InputError for a goal that matches no application, and for a finish in a workload without a clock.
[[nodiscard]] std::vector<Target> find_targets(const Policy& policy, const QueueTree& tree,
                                               const sim::Workload& workload);

/// Nothing if it never got that far.
[[nodiscard]] inline std::optional<Millis> time_of(const sim::AppOutcome& app, Measure measure) {
  return measure == Measure::kWait ? app.wait() : app.turnaround();
}
/// What it waited for in that time. A cause may come several times.
[[nodiscard]] std::vector<sim::Waited> waited_within(const sim::AppOutcome& app, Measure measure);

/// `outcome` is of the target's workload, or of a copy with other times.
[[nodiscard]] Figure measure(const Target& target, const sim::Outcome& outcome);

/// The waiting of the applications that count most towards the figure, by cause, the longest first.
[[nodiscard]] std::vector<sim::Waited> waited_by(const Target& target, const sim::Outcome& outcome);
/// Those applications.
[[nodiscard]] std::vector<std::size_t> deciding_apps(const Target& target, const sim::Outcome& outcome);

}  // namespace capsched::policy
