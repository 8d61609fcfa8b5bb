// A node's health, and what follows from it.
#pragma once

#include <cstdint>

namespace capsched {

/// YARN's node states, and kSilent: running, but it has missed heartbeats.
enum class NodeState : std::uint8_t {
  kRunning,
  kSilent,
  kDecommissioning,
  kNew,
  kUnhealthy,
  kDecommissioned,
  kLost,
  kRebooted,
  kShutdown,
};

constexpr bool takes_containers(NodeState state) { return state == NodeState::kRunning; }

/// Whether all that the node has counts toward its label's total. A decommissioning node adds only
/// what still runs on it.
constexpr bool adds_all_to_total(NodeState state) {
  return state == NodeState::kRunning || state == NodeState::kSilent;
}

constexpr bool keeps_containers(NodeState state) {
  return adds_all_to_total(state) || state == NodeState::kDecommissioning;
}

}  // namespace capsched
