// capsched tune: settings that meet a policy's goals, as a new configuration folder.
#pragma once

#include <map>

#include "commands/log_summary.hpp"
#include "commands/run.hpp"
#include "tuning/tune.hpp"

namespace capsched::commands {

struct TuneRequest {
  Options options;
  RunRequest run;
  bool fewest_nodes = false;
  double effort = 1;
  unsigned jobs = 1;
};

struct Tuned {
  tuning::Tuning tuning;
  SharedConfiguration before;
  policy::Policy policy;
  sim::SchedulerChoice scheduler;
  std::optional<LogSummary> log;
  /// The new folder's files that differ from those of CONF or, if that is a file, all of them. By relative
  /// path.
  std::map<std::string, std::string> files;
};

struct TuneResult {
  Verdict verdict;             ///< on the tuned files, and the policy
  std::optional<Tuned> tuned;  ///< unless Hadoop rejects the given ones
};

[[nodiscard]] TuneResult run_tune(const TuneRequest& request, Session& session);

}  // namespace capsched::commands
