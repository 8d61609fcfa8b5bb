// capsched check: will the ResourceManager start, and what is wrong or suspicious?
#pragma once

#include "commands/session.hpp"
#include "commands/verdict.hpp"

namespace capsched::commands {

struct CheckRequest {
  Options options;
  bool fix = false;  ///< see fix.hpp
  bool dry_run = false;
};

struct CheckResult {
  Verdict verdict;
  std::string scheduler_file;
};

[[nodiscard]] CheckResult run_check(const CheckRequest& request, Session& session);

}  // namespace capsched::commands
