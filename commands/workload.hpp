// capsched workload: what a ResourceManager's logs say was asked for, as a file to edit.
#pragma once

#include "commands/log_summary.hpp"
#include "commands/session.hpp"
#include "commands/verdict.hpp"

namespace capsched::commands {

struct WorkloadResult {
  Verdict verdict;  ///< warnings on the logs; no configuration is judged
  LogSummary log;
  std::string workload;     ///< the file's text
  std::string cluster;      ///< the same, if it was asked for
  std::int64_t apps = 0;    ///< in the workload, which a window or a scale may have changed
  std::int64_t requests = 0;
};

/// Where a WorkloadResult has been written. `cluster` may be "".
struct WorkloadFiles {
  std::string workload;
  std::string cluster;
};

}  // namespace capsched::commands
