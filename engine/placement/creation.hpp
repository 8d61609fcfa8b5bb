// Queues that are made on demand: first planned, then added to the tree.
#pragma once

#include <string>
#include <vector>

#include "capsched/result.hpp"
#include "engine/queue_tree.hpp"

namespace capsched {

/// The queues that Hadoop would make for a leaf at `path`, parents first, or why it refuses. The path's
/// existing part may be a short name. The plan holds until the tree changes.
[[nodiscard]] Result<std::vector<Queue>> plan_queues(const QueueTree& tree, const std::string& path);

/// Appends a plan's queues, so ids stay as they are and the new leaf is last. Move the tree in to avoid
/// a copy. Any Resolution of it is stale afterwards.
[[nodiscard]] QueueTree with_queues(QueueTree tree, std::vector<Queue> plan);

}  // namespace capsched
