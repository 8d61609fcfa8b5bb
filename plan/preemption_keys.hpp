// Reads Hadoop's preemption keys.
#pragma once

#include <optional>

#include "capsched/plan_types.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// Nothing if preemption is off. It lists no queues. Throws InputError if a key's value is unusable.
[[nodiscard]] std::optional<PlannedPreemption> read_preemption(const QueueTree& tree);

/// The parent without children on which every round of Hadoop 3.4's preemption fails, or null.
[[nodiscard]] const Queue* queue_that_fails_preemption(const QueueTree& tree);

/// Sets what depends on the tree's queues: the leaves that disable_preemption protects, between queues and
/// within them, and `rounds_fail`.
void list_protected_leaves(const QueueTree& tree, PreemptionSettings& settings);

}  // namespace capsched
