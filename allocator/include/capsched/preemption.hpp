// What a host tells Allocator::preempt(), and what it gets back.
#pragma once

#include <optional>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched {

struct PreemptionSettings {
  Millis wait_before_kill = 15'000;  ///< from a container's notice
  /// A round gives no further notice once its notices add up to this share of the cluster.
  float share_per_round = 0.1F;
  float dead_zone = 0.1F;     ///< a leaf within this fraction above its guarantee is left alone
  bool observe_only = false;  ///< report the notices that a first round would give, and do nothing
  std::vector<QueueId> protected_leaves;  ///< their containers are never taken
  std::optional<AskKey> master;           ///< the ask of each application's master
};

struct Victim {
  RunningContainer container;
  AppId for_app{};  ///< whose placement needs the room
  AskKey for_ask;
  Millis kill_at = 0;  ///< at the earliest
};

struct PreemptionRound {
  std::vector<Victim> notices;         ///< ask these back; each is listed once
  std::vector<ContainerId> reprieved;  ///< they run on, and their notice no longer holds
  std::vector<Victim> kills;           ///< already released, and not asked for again
  /// A round before this time finds nothing new, unless the host has news. Never, if nothing is under way.
  std::optional<Millis> next;
};

}  // namespace capsched
