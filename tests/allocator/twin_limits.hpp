// The twin's sums and limits: everything recounted each time.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched::test {

/// What the host has told the twin. Nodes and labels stand at the position of their id, applications in its
/// order.
struct World : AllocatorSnapshot {
  World(AllocatorSnapshot told = {}) : AllocatorSnapshot(std::move(told)) {}

  struct Hold : GangHold {
    std::int64_t containers = 0;  ///< that it is for, even once nodes have left it
    std::set<AppId> with_ams;     ///< the other applications whose AMs ran when it was planned
  };

  std::vector<Hold> holds;
  std::map<NodeId, Resources> claimed;  ///< by preemption and holds; only in the world that seen_by() returns
  std::map<NodeId, Resources> stopping;
  std::set<AppId> came_late;  ///< admitted as overtaken
  AppId newest_gone{};        ///< of the applications that have ended with a promise
};

/// The calculator counts this many resource types.
std::size_t counted(const World& world);
/// The queue and its ancestors, the root first.
std::vector<QueueId> lineage(const World& world, QueueId queue);
bool is_below(const World& world, QueueId leaf, QueueId queue);
const AppSpec& app_of(const World& world, AppId app);
const QueueLimits& limits_of(const World& world, QueueId queue, LabelId label);
/// The lower of its max and its capability.
Amount queue_limit(const World& world, QueueId queue, LabelId label, std::size_t type);

/// The largest first, so that vectors of them compare as Hadoop's calculators do.
std::vector<double> shares(const World& world, const Resources& amounts, const Resources& total);

bool over_limit(const World& world, const AppSpec& app, LabelId label, bool borrowing = false);
/// Whether `used` is above the highest that the limit of the application's user can be.
bool over_ceiling(const World& world, const AppSpec& app, LabelId label, const Resources& used);
/// Whether one of the leaf's queues has room for a container.
bool queue_allows(const World& world, QueueId queue, QueueId leaf, const AskSpec& ask);
bool queues_allow(const World& world, QueueId leaf, const AskSpec& ask);
/// The lower goes first: the label's key, then each queue's from the root down.
std::vector<double> queue_order(const World& world, QueueId leaf, LabelId label);

bool twin_admitted(const AppSpec& app);

Resources twin_total(const World& world, LabelId label);
Resources twin_usage(const World& world, QueueId queue, LabelId label);
Resources twin_usage(const World& world, NodeId node);
Resources user_usage(const World& world, const AppSpec& app, LabelId label);
/// What is held for the gangs below the queue.
Resources held_under(const World& world, QueueId queue, LabelId label);
/// Whether that much is neither used nor claimed.
bool has_room(const World& world, NodeId node, const Resources& size);
/// Whether the node has the ask's label and takes containers.
bool twin_usable(const NodeSpec& node, const AskSpec& ask);

}  // namespace capsched::test
