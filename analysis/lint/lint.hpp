// Finds what Hadoop accepts but the admin cannot have meant.
#pragma once

#include "analysis/lint/ignore_list.hpp"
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

/// Adds warnings and notes to what Hadoop's own checks found. A capacity warning that one of them
/// explains becomes a note.
void add_findings(const Subject& subject, const IgnoreList& ignored, Diagnostics& diagnostics);

}  // namespace capsched::lint
