// The twin's sums, limits and admission: everything recounted each time.
#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched::test {

/// What the host has told the twin. Nodes and labels stand at the position of their id, applications in its
/// order.
struct World : AllocatorSnapshot {
  World(AllocatorSnapshot told = {}) : AllocatorSnapshot(std::move(told)) {}

  std::map<NodeId, Resources> claimed;  ///< by preemption; only in the world that seen_by() returns
};

/// The calculator counts this many resource types.
std::size_t counted(const World& world);
/// The queue and its ancestors, the root first.
std::vector<QueueId> lineage(const World& world, QueueId queue);
const QueueLimits& limits_of(const World& world, QueueId queue, LabelId label);
/// The lower of its max and its capability.
Amount queue_limit(const World& world, QueueId queue, LabelId label, std::size_t type);

/// The largest first, so that vectors of them compare as Hadoop's calculators do.
std::vector<double> shares(const World& world, const Resources& amounts, const Resources& total);

bool over_limit(const World& world, const AppSpec& app, LabelId label, bool borrowing = false);
bool queue_allows(const World& world, QueueId queue, const AskSpec& ask);
bool queues_allow(const World& world, QueueId leaf, const AskSpec& ask);
/// The lower goes first: the label's key, then each queue's from the root down.
std::vector<double> queue_order(const World& world, QueueId leaf, LabelId label);

/// Admits the applications that can be.
void twin_admit(World& world);
bool twin_admitted(const AppSpec& app);

Resources twin_total(const World& world, LabelId label);
Resources twin_usage(const World& world, QueueId queue, LabelId label);
Resources twin_usage(const World& world, NodeId node);
/// Whether that much is neither used nor claimed.
bool has_room(const World& world, NodeId node, const Resources& size);
/// Whether the node has the ask's label and takes containers.
bool twin_usable(const NodeSpec& node, const AskSpec& ask);

}  // namespace capsched::test
