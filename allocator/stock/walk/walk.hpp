// Hadoop's search for the ask that gets a node: down the queues in order, then through a leaf's applications.
#pragma once

#include <optional>
#include <vector>

#include "allocator/stock/walk/offer.hpp"

namespace capsched::stock {

/// An ask that its queue's headroom has stopped. That ends its leaf's turn, and keeps the rest of the
/// headroom from the queues behind.
struct Blocker {
  const Ask* ask = nullptr;
  const PartitionQueue* leaf = nullptr;
};

/// The asks that a walk has offered the node to, in order, with what they said.
struct Trail {
  struct Step {
    Offer offer;
    Verdict verdict;
  };
  std::vector<Step> steps;  ///< without the asks that no node and no count could matter to
  Blocker first_blocker;
  Millis good_until = kUnlimited;  ///< after it, an ask has earned another reservation

  [[nodiscard]] bool is_taken() const { return !steps.empty() && takes_node(steps.back().verdict.answer); }
};

/// It stops at the first ask that takes the node, and changes nothing but the records' notes of its visit.
/// With `borrowing`, it offers a node of a non-exclusive label to the asks without a label.
void walk(State& state, const Node& node, bool borrowing, Trail& trail);

/// Whether the leaf may kill what lazy preemption has marked: it is below its guarantee.
[[nodiscard]] bool may_kill(const State& state, const PartitionQueue& leaf);

}  // namespace capsched::stock
