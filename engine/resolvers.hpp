// The two ways in which Hadoop turns capacities into amounts.
#pragma once

#include "engine/queue_tree.hpp"
#include "engine/resolution.hpp"

namespace capsched {

// Each fills in the children of `parent` on one label, and adds its findings. The parent is done.

/// Legacy mode: a queue is one fraction of the label's total, or one vector of amounts.
void resolve_legacy_children(const QueueTree& tree, QueueId parent, LabelId label, const Resources& cluster,
                             Resolution& resolution);

/// Otherwise, resource by resource: amounts first, then percentages of what is left, then weights.
void resolve_vector_children(const QueueTree& tree, QueueId parent, LabelId label, Resolution& resolution);

}  // namespace capsched
