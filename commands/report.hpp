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

struct ReportResult {
  Verdict verdict;  ///< on the change, if there is one
  Checked checked;  ///< the queues to show, unless it is rejected
  std::optional<Comparison> change;
  std::optional<Run> run;
  UsageHistory usage;  ///< of that run
};

[[nodiscard]] ReportResult run_report(const ReportRequest& request, Session& session);

}  // namespace capsched::commands
