// The nodes that a log has seen, and what happened to them.
#pragma once

#include <vector>

#include "labels/cluster.hpp"
#include "simulator/logs/history.hpp"
#include "simulator/shaping/window.hpp"

namespace capsched::sim {

/// Memory, vcores and the custom resources that the log names, for a caller without a configuration.
[[nodiscard]] ResourceTypes logged_types(const ClusterHistory& history);

/// `history.sizes`, without any custom resource that `types` lacks.
[[nodiscard]] std::vector<Resources> logged_sizes(const ClusterHistory& history, const ResourceTypes& types);

/// The sizes in which an application had workers on the default partition, in order. What it had of them on
/// a label was borrowed there.
[[nodiscard]] std::vector<HistoryIndex> unlabelled_sizes(const LoggedApplication& app);

/// Those whose sizes the log has.
[[nodiscard]] std::int64_t registered_nodes(const ClusterHistory& history);

/// As it was at `time`. The log has a registration; a node without one gets the commonest size of the others.
[[nodiscard]] Cluster logged_cluster(const ClusterHistory& history, const ResourceTypes& types, Millis time);

/// The changes of those nodes after the window opens. They stop at the last container of its applications, so
/// that a replay that takes longer is not stranded by the cluster's shutdown. `origin` is the window's 0.
[[nodiscard]] std::vector<Event> logged_events(const ClusterHistory& history, Millis origin,
                                               const Window& window);

}  // namespace capsched::sim
