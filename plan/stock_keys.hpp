// The keys that say how stock Hadoop offers nodes.
#pragma once

#include "capsched/allocator_types.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// Hadoop reads the asynchronous keys only at start, so after a refresh pass what was `running` before it.
[[nodiscard]] StockScheduling stock_scheduling_in(const QueueTree& tree,
                                                  const StockScheduling* running = nullptr);

}  // namespace capsched
