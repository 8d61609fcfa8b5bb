// The twin's account of the room that is held for gangs. It takes the holds from the allocator and judges
// each. It decides what they keep from others and when their gangs start, and judges what fills them.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tests/allocator/twin.hpp"

namespace capsched::test {

/// Between decisions a hold can only end or lose nodes. Throws if more has happened.
void follow_lost_holds(World& world, std::span<const GangHold> holds);
/// At the end of a decision, before its proposals are settled. Throws if a hold is unsound.
void follow_planned_holds(World& world, Memory& memory, std::span<const GangHold> holds);

/// Whether one more of the ask's containers would take room that is held under its user's limit.
bool takes_held_user_room(const World& world, const Contender& who);

/// The next ask that can start with the room that is held for it, and its nodes.
std::optional<std::pair<Contender, std::vector<NodeId>>> next_held(const World& world, Memory& memory);

/// What allows a container on that node when no ask has a turn. Throws if nothing does.
Feat ground_out_of_turn(const World& world, const Memory& memory, const Contender& who, NodeId node);

}  // namespace capsched::test
