// A refresh of the queues while applications run.
#pragma once

#include <functional>

#include "capsched/result.hpp"
#include "simulator/hosted_cluster.hpp"

namespace capsched::sim {

/// The tree that stands after Hadoop has read `files`, with the queues that were made on demand; or why
/// the refresh is refused. `is_busy` says whether a leaf of the running tree has applications.
[[nodiscard]] Result<QueueTree> reloaded(const HostedCluster& host, const Configuration& files,
                                         const std::function<bool(QueueId)>& is_busy);

}  // namespace capsched::sim
