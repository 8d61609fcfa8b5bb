// A queue tree's settings, in the allocator's terms.
#pragma once

#include <vector>

#include "capsched/allocator_types.hpp"
#include "engine/capability.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// Under the tree's ids, from `first` on.
[[nodiscard]] std::vector<QueueSpec> specs_of(const QueueTree& tree, std::size_t first = 0);

/// None for null.
[[nodiscard]] std::vector<ResourceCap> caps_of(const Capability* capability);

/// QueueLimits::unlent. Empty for null.
[[nodiscard]] Resources unlent_of(const LendingLimit* limit, const Resources& guarantee);

/// Whether the site lets an AM borrow a node of a non-exclusive label.
[[nodiscard]] bool masters_borrow_in(const QueueTree& tree);

/// Throws InputError if the heartbeat interval is unusable.
[[nodiscard]] LocalityDelay locality_delay_in(const QueueTree& tree);

}  // namespace capsched
