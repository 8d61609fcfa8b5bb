// The order in which stock Hadoop's labels hand out containers; see AllocatorSettings.
//
// Each node's heartbeat starts at most one container, so a label fills at the pace of its number of nodes.
// Only borrowing makes that pace matter: an ask may borrow once lenders have offered it as many heartbeats as
// the cluster has nodes since its last container at home, even if there is still room at home.
#pragma once

#include "allocator/books.hpp"
#include "allocator/search.hpp"

namespace capsched::alloc {

inline bool follows_heartbeats(const Books& books) {
  return books.settings.predicts_hadoop && !books.lenders.empty();
}

/// The turn at the next heartbeat that starts anything. Those before it pass in no time.
Turn turn_at_next_heartbeat(Books& books);

/// The ask has taken the turn, on a node of that label.
void use_heartbeat(Books& books, Ask& ask, const Partition& partition);

}  // namespace capsched::alloc
