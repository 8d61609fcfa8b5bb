// What an ask that cannot start does to those behind it in stock Hadoop; see AllocatorSettings.
#pragma once

#include "allocator/books.hpp"
#include "allocator/search.hpp"

namespace capsched::alloc {

struct ObstructedSearch {
  Turn turn;
  const Ask* obstacle = nullptr;  ///< the first ask that has kept room, or the one that stalls the label
  WaitCause cause = WaitCause::kNextDecision;  ///< what that does to the others
};

/// Whether any ask on the label can be in another's way. Only then are the next two needed.
inline bool may_be_obstructed(const Partition& partition) {
  return partition.root() != nullptr && partition.root()->is_capped();
}

Turn turn_past_obstacles(const Books& books, const Partition& partition, const NodeOffer* offer);

/// The same search, for what it meets. An obstacle in `own_leaf` is the one to name.
ObstructedSearch search_with_obstacles(const Books& books, const Partition& partition,
                                       const QueueLane* own_leaf = nullptr);

bool is_stalled(const Books& books, const Partition& partition);

}  // namespace capsched::alloc
