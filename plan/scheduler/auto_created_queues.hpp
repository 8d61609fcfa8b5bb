// Hadoop's two monitors of auto-created queues: one deletes idle queues, one moves guarantees between leaves.
#pragma once

#include <optional>
#include <span>

#include "capsched/scheduler_types.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched::scheduling {

// These two give nothing unless the monitors are on, with that one among their policies. They throw
// InputError if the interval is unusable.
[[nodiscard]] std::optional<Millis> queue_deletion_interval(const QueueTree& tree);
[[nodiscard]] std::optional<Millis> queue_management_interval(const QueueTree& tree);

// Below, `busy` has the leaves with applications, by their oldest one.

/// A queue goes once two rounds in a row find it idle, whatever ran in it between them.
[[nodiscard]] IdleQueues find_idle_queues(const QueueTree& tree, std::span<const QueueId> busy,
                                          const IdleQueues& last_round);

/// The tree in which each managed parent's busy leaves have the guarantees of its idle ones, if that differs.
[[nodiscard]] std::optional<QueueTree> with_managed_guarantees(const QueueTree& tree,
                                                               std::span<const QueueId> busy);

}  // namespace capsched::scheduling
