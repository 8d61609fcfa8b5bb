// capsched show: what does each queue get, and who may use it?
#pragma once

#include "analysis/check.hpp"
#include "commands/session.hpp"
#include "commands/verdict.hpp"

namespace capsched::commands {

struct ShowRequest {
  Options options;
  std::string queue;  ///< "" for all
  bool acls = false;
};

/// The rights to submit and to administer are in the tree.
struct AclListing {
  QueueId queue{};
  std::vector<PriorityAcl> priorities;
};

struct ShowResult {
  Verdict verdict;
  Checked checked;  ///< if it is rejected, nothing follows
  std::optional<QueueId> queue;
  std::vector<AclListing> acls;  ///< if asked for: of that queue, or of root, and of those below it
};

[[nodiscard]] ShowResult run_show(const ShowRequest& request, Session& session);

}  // namespace capsched::commands
