// What a host tells Allocator::preempt(), and what it gets back.
#pragma once

#include <optional>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched {

/// Preemption among one leaf's applications: for user limits, priority and the fair order.
struct LeafPreemption {
  float minimum_usage = 0.5F;  ///< a leaf that uses less than this share of its guarantee is left alone
  /// A round gives no further notice in a leaf once its notices there add up to this share of the guarantee.
  float share_per_round = 0.2F;
  bool priority_first = false;         ///< a higher priority may take another user below the user limit
  std::vector<QueueId> exempt_leaves;  ///< besides the protected ones
};

struct PreemptionSettings {
  Millis wait_before_kill = 15'000;  ///< from a container's notice
  /// A round gives no further notice once its notices add up to this share of the cluster.
  float share_per_round = 0.1F;
  float dead_zone = 0.1F;     ///< a leaf within this fraction above its guarantee is left alone
  bool observe_only = false;  ///< report the notices that a first round would give, and do nothing
  std::vector<QueueId> protected_leaves;        ///< their containers are never taken
  std::optional<LeafPreemption> within_leaves;  ///< off unless given
};

struct Victim {
  RunningContainer container;
  AppId for_app{};  ///< whose placement needs the room
  AskKey for_ask;
  Millis kill_at = 0;  ///< at the earliest
};

/// One container, or the part of a gang that must start together, for which room is kept.
struct HeldPlacement {
  AppId app{};
  AskKey ask;
  std::vector<NodeId> nodes;  ///< one for each container
};

struct PreemptionRound {
  std::vector<HeldPlacement> held;     ///< all that are under way, the oldest first
  std::vector<Victim> notices;         ///< ask these back; each is listed once
  std::vector<ContainerId> reprieved;  ///< they run on, and their notice no longer holds
  std::vector<Victim> kills;           ///< already released, and not asked for again
  /// A round before this time finds nothing new, unless the host has news. Never, if nothing is under way.
  std::optional<Millis> next;
};

}  // namespace capsched
