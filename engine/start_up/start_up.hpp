// Reads a configuration as a starting ResourceManager does.
#pragma once

#include <memory>

#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// What a starting ResourceManager makes of a configuration.
struct StartUp {
  /// Hadoop starts if none of the diagnostics is an error. Otherwise the tree is incomplete.
  QueueTree tree;
  Diagnostics diagnostics;
  /// Whether the capacities are sound enough to resolve, which they can be despite other errors.
  bool resolvable = false;
};

/// `cluster` is for a refresh: at start no node has registered yet. Throws InputError past a limit.
[[nodiscard]] StartUp start_up(std::shared_ptr<const Configuration> configuration,
                               HadoopVersion version = kNewestHadoop, const LabelTotals& cluster = {});

}  // namespace capsched
