// What a change would do to the applications that run now.
#pragma once

#include <vector>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"
#include "rest/live_queues.hpp"

namespace capsched::rest {

/// Of the queues that `after` removes or nests: an error for each that Hadoop refuses as still draining, and
/// a warning for each other that has applications.
[[nodiscard]] Diagnostics applications_in_the_way(const std::vector<LiveQueue>& queues,
                                                  const QueueTree& before, const QueueTree& after);

/// A warning for each queue whose maximum falls below what it holds.
[[nodiscard]] Diagnostics usage_over_maximums(const std::vector<LiveQueue>& queues, const QueueTree& after,
                                              const Resolution& figures);

}  // namespace capsched::rest
