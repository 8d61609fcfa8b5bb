// The order in which a parent offers a node to its children.
#pragma once

#include "allocator/stock/state/records.hpp"

namespace capsched::stock {

/// Hadoop's absolute capacity, from 0 to 1.
[[nodiscard]] float absolute_capacity(const ResourceCalculator& calculator, const PartitionQueue& queue);
/// Queues with a guarantee go first, and of those the ones below it. Then the higher priority wins, then the
/// lesser share of its guarantee in use, then the larger guarantee.
[[nodiscard]] QueueRank rank_of(const ResourceCalculator& calculator, const PartitionQueue& queue);

// These keep the parent's `asking` in order. The queue is not the root.
void enter_order(const ResourceCalculator& calculator, PartitionQueue& queue);
void leave_order(const PartitionQueue& queue);
void reorder(const ResourceCalculator& calculator, PartitionQueue& queue);

}  // namespace capsched::stock
