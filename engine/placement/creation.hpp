// Auto-created queues: planned, added to the tree, and let go when idle.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "capsched/result.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// The queues that Hadoop would make for a leaf at `path`, parents first, or why it refuses. The path's
/// existing part may be a short name. The plan holds until the tree changes.
[[nodiscard]] Result<std::vector<Queue>> plan_queues(const QueueTree& tree, const std::string& path);

/// Hadoop makes no queue whose amounts pass its own or its parent's maximum. plan_queues() has checked that,
/// but under the dominant calculator it can depend on the cluster. Each of `created` is the next one's
/// parent.
[[nodiscard]] std::optional<Diagnostic> check_created_amounts(const QueueTree& tree,
                                                              std::span<const Queue> created,
                                                              const LabelTotals& cluster);

/// Appends a plan's queues, so ids stay as they are and the new leaf is last. Move the tree in to avoid
/// a copy. Any Resolution of it is stale afterwards.
[[nodiscard]] QueueTree with_queues(QueueTree tree, std::vector<Queue> plan);

/// The queues in `gone` have no children. The ids of those after them change.
[[nodiscard]] QueueTree without_queues(QueueTree tree, const std::set<QueueId>& gone);

/// Takes the guarantee from a managed parent's idle leaves, and gives what is free to the `busy` ones that
/// have none, in their order. Returns the leaves that change, each to be put in its old place.
[[nodiscard]] std::vector<std::pair<QueueId, Queue>> share_guarantee(const QueueTree& tree,
                                                                     const Queue& parent,
                                                                     std::span<const QueueId> busy);

}  // namespace capsched
