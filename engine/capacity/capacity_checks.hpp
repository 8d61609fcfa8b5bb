// The rules that Hadoop holds a tree's capacities to.
#pragma once

#include "engine/queues/queue_tree.hpp"
#include "labels/label_totals.hpp"

namespace capsched {

/// Errors only. The cluster decides how the dominant calculator compares two vectors; it is empty at
/// start. Nothing is said of a capacity that was already refused, nor of its sum with its siblings.
[[nodiscard]] Diagnostics check_capacities(const QueueTree& tree, const LabelTotals& cluster);

/// The product of the percentages from the root down, of the minimums or of the maximums; 1 is all.
[[nodiscard]] float share_of_label(const QueueTree& tree, const Queue& queue, std::string_view label,
                                   CapacitySetting LabelSettings::*side);

/// Whether there are queues, and no capacity was refused.
[[nodiscard]] bool capacities_were_read(const QueueTree& tree);

}  // namespace capsched
