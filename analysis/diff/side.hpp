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

  [[nodiscard]] std::optional<QueueId> queue(const std::string& path) const {
    const auto found = tree.by_path.find(path);
    return found != tree.by_path.end() ? std::optional(found->second) : std::nullopt;
  }
  /// Without a cluster every label that a key names counts; with one, only those that it has.
  [[nodiscard]] std::optional<LabelId> label(const std::string& name) const {
    for (std::size_t at = 0; at < figures.cluster_labels; ++at) {
      if (figures.labels[at].name == name) return id_at<LabelId>(at);
    }
    return std::nullopt;
  }
};

}  // namespace capsched::diff
