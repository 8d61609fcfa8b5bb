// capsched policy: a policy to start from, of what holds today.
#pragma once

#include "commands/run.hpp"

namespace capsched::commands {

struct PolicyRequest {
  Options options;
  RunRequest run;  ///< without a workload there are no goals
};

struct PolicyResult {
  Verdict verdict;
  std::optional<std::string> yaml;  ///< unless Hadoop rejects the configuration
};

[[nodiscard]] PolicyResult run_policy(const PolicyRequest& request, Session& session);

}  // namespace capsched::commands
