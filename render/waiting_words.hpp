// The wording of a simulation's times and of its causes of waiting, for all formats.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/run.hpp"

namespace capsched::render {

/// In at most two units: "250 ms", "12.5 s", "5 min 12 s", "3 h 10 min", "2 d 3 h".
[[nodiscard]] std::string describe_span(Millis span);
/// "-" for nothing.
[[nodiscard]] std::string describe_span(std::optional<Millis> span);
/// "2030-01-07 09:30:00"
[[nodiscard]] std::string describe_clock_time(Millis time);
/// "+12%", or "" if `before` is 0.
[[nodiscard]] std::string describe_change(Millis before, Millis after);

/// Words the instants of a run: by the cluster's clock if the workload has a start, or else as "1:05:30".
class RunClock {
 public:
  /// The date is left out if all instants up to `end` have the same.
  RunClock(const sim::Workload& workload, Millis end) : start_(workload.start), end_(end) {}
  explicit RunClock(const commands::Run& run) : RunClock(run.workload, run.outcome.end) {}

  /// "-" for nothing.
  [[nodiscard]] std::string operator()(std::optional<Millis> at) const;

 private:
  std::optional<Millis> start_;
  Millis end_;
};

/// "stock (Hadoop 3.5's own), because ..."
[[nodiscard]] std::string describe_scheduler(sim::SchedulerKind kind, std::string_view why,
                                             HadoopVersion version);
[[nodiscard]] std::string describe_scheduler(const commands::Run& run);

/// Lost work as a span.
[[nodiscard]] inline Millis work_time(double container_ms) {
  return static_cast<Millis>(std::min(container_ms, static_cast<double>(kEndOfTime)));
}
[[nodiscard]] Millis total_of(std::span<const sim::Waited> waited);
/// "root.etl's user limit (user-limit-factor = 1)"
[[nodiscard]] std::string describe_cause(const sim::WaitingCause& cause);
/// "preemption is off (yarn.resourcemanager.scheduler.monitor.enable = false)"; empty if it has no remark.
[[nodiscard]] std::string describe_remark(const sim::WaitingCause& cause);
/// "3 h 10 min: 2 h 40 min on root.etl's user limit (user-limit-factor = 1), 30 min for nodes", with the
/// first `most` causes. Unless that is SIZE_MAX, negligible ones are left out.
[[nodiscard]] std::string describe_waited(std::span<const sim::Waited> waited, const sim::Outcome& outcome,
                                          std::size_t most);

/// The causes of one code.
struct CauseGroup {
  std::string_view code;
  std::string_view kind;
  Millis time = 0;
  std::vector<sim::Waited> causes;  ///< the longest first
};
/// The longest first.
[[nodiscard]] std::vector<CauseGroup> group_by_code(std::span<const sim::Waited> waited,
                                                    const sim::Outcome& outcome);

/// A row of the summary of a run's waiting. Those without a code are parts of the last with one.
struct CauseRow {
  std::string share;
  std::string time;
  std::string code;
  std::string text;
};
/// The costliest codes, each with its costliest causes, or with `all` every one.
[[nodiscard]] std::vector<CauseRow> cause_rows(const sim::Outcome& outcome, bool all);

}  // namespace capsched::render
