// Turns a tree's capacities into amounts on a cluster.
#pragma once

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// A pure function of a tree that Hadoop accepts. Throws InputError past the limit on the table's size.
[[nodiscard]] Resolution resolve(const QueueTree& tree, const LabelTotals& cluster);

}  // namespace capsched
