// Puts the findings of a resolution into words.
#pragma once

#include "engine/capacity/resolution.hpp"
#include "engine/capacity/shares.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// One diagnostic for each kind of finding, queue and label. It is a note if it is rounding noise,
/// follows from another, concerns only resources that the calculator ignores, or is plainly meant.
[[nodiscard]] Diagnostics capacity_warnings(const QueueTree& tree, const Resolution& resolution);

/// The warnings that need no cluster.
[[nodiscard]] Diagnostics capacity_warnings(const QueueTree& tree, const Shares& shares);

}  // namespace capsched
