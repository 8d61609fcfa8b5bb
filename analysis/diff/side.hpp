// One of the two things that a diff compares.
#pragma once

#include "engine/capacity/resolution.hpp"
#include "engine/capacity/shares.hpp"
#include "engine/queues/queue_tree.hpp"
#include "labels/cluster.hpp"

namespace capsched::diff {

/// A tree that Hadoop accepts, with its figures.
struct Side {
  const QueueTree& tree;
  const Resolution& figures;
  const Shares* shares = nullptr;  ///< where `figures` come from, if there is no cluster
  const Cluster* cluster = nullptr;
  /// The files as typed, if `tree` is what a refresh has made of them.
  const Configuration* files = nullptr;
};

}  // namespace capsched::diff
