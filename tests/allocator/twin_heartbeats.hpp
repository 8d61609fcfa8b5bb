// The twin's account of Hadoop's nodes, which heartbeat in turn and are reserved by asks that do not fit.
#pragma once

#include <optional>
#include <vector>

#include "tests/allocator/twin.hpp"

namespace capsched::test {

struct Heartbeat {
  Contender who;
  std::vector<NodeId> nodes;
  bool reserves = false;
};

/// With each reservation as a container of kReservedKey.
World with_reservations(World world, const Memory& memory);

/// `line` has the label's contenders in their order. Nothing if the order of nodes does not matter there, or
/// if no node has a taker. The label is taken to be quiet.
std::optional<Heartbeat> next_heartbeat(const World& world, Memory& memory,
                                        const std::vector<Contender>& line, LabelId label);

}  // namespace capsched::test
