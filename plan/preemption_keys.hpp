// Reads Hadoop's preemption keys.
#pragma once

#include <optional>

#include "capsched/plan_types.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// Nothing if preemption is off. It lists no queues. Throws InputError if a key's value is unusable.
[[nodiscard]] std::optional<PlannedPreemption> read_preemption(const QueueTree& tree);

/// Sets the leaves that disable_preemption protects, between queues and within them.
void list_protected_leaves(const QueueTree& tree, PreemptionSettings& settings);

}  // namespace capsched
