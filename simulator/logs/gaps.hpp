// Ends what ended where the log has no lines. Without that, it would hold its room until the log ends.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "simulator/logs/history.hpp"

namespace capsched::sim::logs {

/// A node's own count of its containers, as one was allocated there.
struct NodeCount {
  HistoryIndex node = 0;
  std::uint32_t containers = 0;
  Millis at = 0;
};

/// A container without an end is known to be gone once its application is, or once its node counts too few.
/// It is then ended, as kInGap, where the longest silence before that begins. An application without a finish
/// vanishes with such a container, or at a restart that did not recover it. `recovered` says that for each.
void close_gaps(ClusterHistory& history, std::span<NodeCount> counts, const std::vector<bool>& recovered);

}  // namespace capsched::sim::logs
