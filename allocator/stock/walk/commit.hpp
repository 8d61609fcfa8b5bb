// Hadoop's last check of what a walk has chosen, and carrying it out.
#pragma once

#include <optional>
#include <vector>

#include "allocator/stock/walk/offer.hpp"

namespace capsched::stock {

/// All that a choice would end: the reservation that is traded, and containers that lazy preemption has
/// marked.
struct Sacrifice {
  Node* traded = nullptr;
  std::vector<Slot> killed;
};

[[nodiscard]] Sacrifice sacrifice_for(const State& state, const Offer& offer, const Node& node,
                                      Answer answer);

/// The walk compares dominant shares with what is left under the parents, and this check holds every resource
/// to every max. So the two can disagree, and then the node goes to nobody. Null if it passes, the leaf for
/// its user limit, or else the queue whose max refuses.
[[nodiscard]] const PartitionQueue* refusing_queue(const State& state, const Offer& offer,
                                                   const Sacrifice& sacrifice);

/// Returns the proposal, or kNoSlot for a reservation. What is killed is added to `killed`.
Slot commit(State& state, const Offer& offer, Node& node, const Verdict& verdict, const Sacrifice& sacrifice,
            std::vector<RunningContainer>& killed);

}  // namespace capsched::stock
