// What a queue at its max does to those behind it in stock Hadoop; see AllocatorSettings.
#pragma once

#include "allocator/books.hpp"
#include "allocator/search.hpp"

namespace capsched::alloc {

struct CappedSearch {
  Turn turn;
  const QueueLane* obstacle = nullptr;  ///< a capped queue that has kept room, or that stalls the label
  bool stalled = false;
};

/// The search of one label, for when its root has a capped queue below it.
CappedSearch search_past_capped(const Books& books, const Partition& partition);

}  // namespace capsched::alloc
