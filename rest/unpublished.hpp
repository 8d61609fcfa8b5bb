// The keys of a running ResourceManager that cannot be held against another configuration's.
#pragma once

#include <string>
#include <vector>

#include "engine/queues/queue_tree.hpp"
#include "rest/live_queues.hpp"

namespace capsched::rest {

/// Full keys.
struct Unpublished {
  std::vector<std::string> typed;   ///< those that the other configuration sets
  std::vector<std::string> others;  ///< those that only the running one may; QUEUE stands for any path
};

/// `running` was read from the ResourceManager that reports `queues`. Site keys count if `other` has a site.
[[nodiscard]] Unpublished unpublished_keys(const QueueTree& running, const std::vector<LiveQueue>& queues,
                                           const QueueTree& other);

}  // namespace capsched::rest
