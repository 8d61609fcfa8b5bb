// What a host tells Allocator::preempt(), and what it gets back.
#pragma once

#include <cstddef>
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

/// A leaf below its guarantee clears its reserved nodes of the containers of queues of lower priority.
struct PriorityPreemption {
  Millis delay = 60'000;            ///< from the reservation
  bool moves_reservations = false;  ///< to a node that can be cleared, if theirs cannot
};

/// What only the model of stock Hadoop reads; docs/stock-preemption.md has its rules.
struct StockPreemption {
  Millis interval = 3'000;           ///< between two rounds, at least 1; a notice lapses at a round
  float natural_termination = 0.2F;  ///< the share of a leaf's excess that one round selects
  /// Take nothing more from a leaf once any one resource is no longer in excess.
  bool conservative = false;
  bool conservative_within_leaves = true;
  bool clears_reserved_nodes = false;  ///< select_based_on_reserved_containers
  bool counts_reserved_twice = false;  ///< additional_res_balance_based_on_reserved_containers
  /// If given, queues above their guarantees are balanced too, with this wait from notice to kill.
  std::optional<Millis> balance_wait;
  std::optional<PriorityPreemption> by_priority;  ///< off unless given
  bool lazy = false;  ///< a victim runs on until decide() needs its room; see Allocator::take_preempted()
  /// Hadoop 3.4's rounds end in an exception while a parent with auto-create-child-queue has no child.
  bool rounds_fail = false;
};

struct PreemptionSettings {
  Millis wait_before_kill = 15'000;  ///< from a container's notice
  /// A round gives no further notice once its notices add up to this share of the cluster.
  float share_per_round = 0.1F;
  float dead_zone = 0.1F;     ///< a leaf within this fraction above its guarantee is left alone
  bool observe_only = false;  ///< report the notices that a first round would give, and do nothing
  std::vector<QueueId> protected_leaves;        ///< their containers are never taken
  std::optional<LeafPreemption> within_leaves;  ///< off unless given
  StockPreemption stock;
  /// Nothing is killed for room that, at the rate being seen, comes free by itself within this time. It is
  /// also the longest that an ask waits for that. With kUnlimited, nothing is taken from other queues.
  Millis turnover_horizon = 90'000;
};

struct Victim {
  RunningContainer container;
  AppId for_app{};  ///< whose placement needs the room; stock Hadoop does not know, and leaves it 0
  AskKey for_ask;
  Millis kill_at = 0;  ///< at the earliest
};

/// One container, or the part of a gang that must start together, for which room is kept.
struct HeldPlacement {
  AppId app{};
  AskKey ask;
  std::vector<NodeId> nodes;  ///< one for each container
  std::size_t victims = 0;    ///< containers that still run, and have to go for it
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
