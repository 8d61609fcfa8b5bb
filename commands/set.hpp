// capsched set: changes keys in capacity-scheduler.xml, if Hadoop would accept the result.
#pragma once

#include "commands/file_editor.hpp"

namespace capsched::commands {

struct SetRequest {
  Options options;
  std::vector<std::string> assignments;  ///< KEY=VALUE
  std::vector<std::string> unset;        ///< keys, or patterns of them
  bool rebalance = false;
  bool dry_run = false;
  std::vector<std::string> add;  ///< KEY=ENTRY
  std::vector<std::string> remove;
};

[[nodiscard]] EditResult run_set(const SetRequest& request, Session& session);

/// Carries out one KEY=VALUE, and returns the full key. A key that does not start with root is that of
/// `queue`, if one is given. Throws InputError.
std::string assign(edit::EditPlan& plan, const std::string& assignment, const std::string& queue = "");

}  // namespace capsched::commands
