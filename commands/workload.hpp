// capsched workload: what a ResourceManager's logs say was asked for, as a file to edit.
#pragma once

#include "commands/load_options.hpp"
#include "commands/log_summary.hpp"
#include "commands/session.hpp"
#include "commands/verdict.hpp"

namespace capsched::commands {

struct WorkloadRequest {
  Options options;  ///< only `strict` and `ignore` apply
  std::vector<std::string> logs;
  LoadOptions load;
  bool anonymize = false;
  bool anonymize_queues = false;  ///< and all the rest
  bool with_cluster = false;      ///< the workload then has its nodes' events
};

struct WorkloadResult {
  Verdict verdict;  ///< warnings on the logs; no configuration is judged
  LogSummary log;
  std::string workload;   ///< the file's text
  std::string cluster;    ///< the same, if it was asked for
  std::int64_t apps = 0;  ///< in the workload, which a window or a scale may have changed
  std::int64_t requests = 0;
};

/// Where a WorkloadResult has been written. `cluster` may be "".
struct WorkloadFiles {
  std::string workload;
  std::string cluster;
};

[[nodiscard]] WorkloadResult run_workload(const WorkloadRequest& request, Session& session);

}  // namespace capsched::commands
