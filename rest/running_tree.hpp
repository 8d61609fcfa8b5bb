// Brings a tree, as its settings give it, to the state that a ResourceManager reports.
#pragma once

#include <vector>

#include "engine/queues/queue_tree.hpp"
#include "rest/live_queues.hpp"

namespace capsched::rest {

/// Adds those of the auto-created queues that the tree has a place for.
[[nodiscard]] QueueTree with_dynamic_queues(QueueTree tree, const std::vector<LiveQueue>& queues);

/// An accepted tree with those queues and the live states. Hadoop does not report whether it has been
/// refreshed, which reorders siblings, or has its file on the class path: whatever explains the figures best
/// is taken.
[[nodiscard]] QueueTree as_running(const QueueTree& tree, const std::vector<LiveQueue>& queues);

}  // namespace capsched::rest
