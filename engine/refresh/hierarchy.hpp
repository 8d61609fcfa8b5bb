// The changes to a running tree's shape and container sizes that a refresh refuses.
#pragma once

#include <vector>

#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// The running queue that lives on as `now`. A leaf that becomes a parent, or the reverse, is made anew.
[[nodiscard]] const Queue* survivor(const QueueTree& running, const Queue& now);

/// The running queues that `next` removes, or turns from a leaf into a parent. Parents come first.
[[nodiscard]] std::vector<QueueId> retired_queues(const QueueTree& running, const QueueTree& next);

/// Whether the new files call one of those STOPPED. Hadoop then retires it whatever its live state.
[[nodiscard]] bool is_stopped_by(const QueueTree& next, const Queue& was);

/// `next` is the tree as the new files alone describe it.
[[nodiscard]] Diagnostics check_hierarchy(const QueueTree& running, const QueueTree& next);

}  // namespace capsched
