// Holds our figures for a tree against those that its ResourceManager reports.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/queues/queue_tree.hpp"
#include "rest/live_queues.hpp"

namespace capsched::rest {

enum class Figure : std::uint8_t { kMinimum, kMaximum, kApplications };

struct Difference {
  const LiveQueue* queue;
  Figure figure;
  std::string label;
  Resources theirs;  ///< for kApplications, the count alone
  Resources ours;
};

/// What the root has of each label, which is from the same instant as the queues' figures.
[[nodiscard]] LabelTotals live_totals(const std::vector<LiveQueue>& queues, const ResourceTypes& types);

/// In the order of `queues`. Those that the tree lacks are passed over.
[[nodiscard]] std::vector<Difference> differences(const QueueTree& tree,
                                                  const std::vector<LiveQueue>& queues);

/// Hadoop does not report every maximum as typed. These are the texts that could have given the one in
/// `difference`, the likeliest first.
[[nodiscard]] std::vector<std::string> likely_maximums(const Difference& difference, const LiveQueue& parent,
                                                       const ResourceTypes& types);

}  // namespace capsched::rest
