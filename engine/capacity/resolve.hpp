// Turns a tree's capacities into amounts on a cluster.
#pragma once

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// A pure function of a tree that Hadoop accepts. Throws InputError past the limit on the table's size.
[[nodiscard]] Resolution resolve(const QueueTree& tree, const LabelTotals& cluster);

/// Brings a resolution of that tree and those labels up to new totals, and leaves the other labels alone.
void resolve_again(const QueueTree& tree, const LabelTotals& cluster, Resolution& resolution);

/// What a queue below the root could grow to on the default partition: what its parent could, less what its
/// siblings hold. The root's headroom is the whole `cluster`.
[[nodiscard]] Resources headroom_of(const QueueTree& tree, const Resolution& resolution,
                                    const Resources& cluster, QueueId queue, const Resources& parent_headroom,
                                    const Resources& siblings_hold);

}  // namespace capsched
