// capsched report: the queues, their problems, a change and a simulation, for one page.
#pragma once

#include "commands/comparison.hpp"
#include "commands/run.hpp"
#include "commands/session.hpp"
#include "commands/usage_history.hpp"
#include "commands/verdict.hpp"

namespace capsched::commands {

struct ReportRequest {
  Options options;
  std::string before;  ///< the configuration that `options.conf` replaces, or ""
  RunRequest run;      ///< without a workload there is no run
};

struct RecordedRun {
  Run run;
  UsageHistory usage;
};

struct ReportResult {
  Verdict verdict;         ///< on the change, if there is one
  Checked checked;         ///< the queues to show
  std::string nodes_from;  ///< the options or the file that gave the cluster; "" for a log, or none
  std::optional<Comparison> change;
  std::optional<RecordedRun> run;
  std::optional<RecordedRun> run_before;     ///< of the same workload, without the change
  std::optional<Diagnostic> why_not_before;  ///< if the old configuration cannot play that workload
};

[[nodiscard]] ReportResult run_report(const ReportRequest& request, Session& session);

}  // namespace capsched::commands
