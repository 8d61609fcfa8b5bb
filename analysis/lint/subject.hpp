// What lint looks at.
#pragma once

#include "engine/capacity/resolution.hpp"
#include "engine/capacity/shares.hpp"
#include "engine/queues/queue_tree.hpp"
#include "labels/cluster.hpp"

namespace capsched::lint {

/// A configuration, accepted or not, with as much as could be worked out of it.
struct Subject {
  const QueueTree& tree;
  const Cluster* cluster = nullptr;
  const Resolution* figures = nullptr;  ///< on the cluster, or else those of `shares`
  const Shares* shares = nullptr;
};

}  // namespace capsched::lint
