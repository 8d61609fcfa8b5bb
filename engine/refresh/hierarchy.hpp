// The changes to a running tree's shape and container sizes that a refresh refuses.
#pragma once

#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// The queue of the same path in another tree, or null.
[[nodiscard]] const Queue* counterpart(const QueueTree& tree, const Queue& queue);

/// The running queue that lives on as `now`. A leaf that becomes a parent, or the reverse, is made anew.
[[nodiscard]] const Queue* survivor(const QueueTree& running, const Queue& now);

/// `next` is the tree as the new files alone describe it.
[[nodiscard]] Diagnostics check_hierarchy(const QueueTree& running, const QueueTree& next);

}  // namespace capsched
