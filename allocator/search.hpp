// Finds the ask whose turn it is.
#pragma once

#include "allocator/books.hpp"

namespace capsched::alloc {

struct Turn {
  Ask* ask = nullptr;  ///< null if nothing fits
  Node* node = nullptr;
};

/// The first seated ask in the lane's subtree, of a class in `fitting`, of which one container fits a node
/// and its queues. The user limit is left to the caller.
Turn turn_in_queue(const Books& books, const QueueLane& lane, SizeMask fitting);

/// The same over all labels. They fill evenly, as under Hadoop's heartbeats: the least used goes first.
Turn next_turn(const Books& books);

}  // namespace capsched::alloc
