// Why an application on a real cluster waits: its pending requests, held against the live usage and limits.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "labels/cluster.hpp"
#include "plan/reasons.hpp"
#include "rest/live_queues.hpp"

namespace capsched::rest {

struct PendingRequest {
  std::int64_t containers = 0;
  Resources size;
  std::string label;
  bool is_am = false;
  Reason reason;
};

struct Verdict {
  std::string user;
  std::string queue;        ///< the full path, if the queue still exists
  std::string state;        ///< YARN's
  std::string hadoop_says;  ///< the application's own diagnostics
  std::vector<PendingRequest> waiting;
  std::string unseen;  ///< where nothing waits: what the reply may not be showing, as a sentence
};

/// `app` is the object of /ws/v1/cluster/apps/ID; the tree and the cluster are the live ones. Throws
/// InputError, also if Hadoop has hidden what it asks for.
[[nodiscard]] Verdict why(const JsonValue& app, const std::vector<LiveQueue>& queues, const QueueTree& tree,
                          const Cluster& cluster);

}  // namespace capsched::rest
