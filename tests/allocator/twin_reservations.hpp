// The twin's account of starved asks, and of the nodes that are reserved for them.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "tests/allocator/twin.hpp"

namespace capsched::test {

/// Whether one more of the ask's containers would take room that a queue keeps for reserved nodes or holds.
bool takes_kept_room(const World& world, const Memory& memory, const Contender& who);

/// Those of the asks ahead that lack only room, when `winner`'s queue is served. Nothing if no review is due.
std::optional<std::vector<Contender>> overtaken_among(const World& world, Memory& memory,
                                                      const std::vector<Contender>& ahead, LabelId label,
                                                      QueueId winner);
void twin_review(const World& world, Memory& memory, const std::vector<Contender>& overtaken, LabelId label);

/// The next ask that can start on its reserved node. With none left, the reservations that have lapsed end.
std::optional<std::pair<Contender, NodeId>> next_cleared(const World& world, Memory& memory);

}  // namespace capsched::test
