// Finds the ask whose turn it is.
#pragma once

#include "allocator/books.hpp"

namespace capsched::alloc {

struct Turn {
  Ask* ask = nullptr;  ///< null if nothing fits
  Node* node = nullptr;
};

/// The first seated ask of which one container fits a node and its queues. The user limit is left to the
/// caller. Labels fill evenly, as they do under Hadoop's heartbeats: the least used goes first.
Turn next_turn(const Books& books);

}  // namespace capsched::alloc
