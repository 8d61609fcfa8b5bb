// Nodes that are held for a starved ask. Such a node takes nothing else, and the ask's queues keep as much
// room under their limits.
//
// A hold lapses if no container ends on its node for a while: what runs there may be waiting for the very
// containers that the hold keeps out. The ask then rests as long, and its next hold lasts twice as long.
#pragma once

#include <cstdint>
#include <vector>

#include "allocator/books.hpp"
#include "allocator/search.hpp"

namespace capsched::alloc {

void hold(Books& books, Node& node, Ask& ask);
/// Does nothing if the node is not held.
void end_hold(Books& books, Node& node);
/// Ends the ask's newest holds until at most `most` are left.
void end_holds(Books& books, Ask& ask, std::int64_t most = 0);
/// The ask gets no further hold for a while.
void rest(const Books& books, Ask& ask);

/// Ends the first hold that has room for its ask, and returns it if the ask may start. With none left, it
/// ends those that have lapsed.
Turn next_cleared(Books& books);

/// Preemption sees the nodes as if none were held. Returns those that were.
[[nodiscard]] std::vector<Node*> lift_holds(Books& books);
/// Holds them again, except for those that preemption has claimed.
void restore_holds(Books& books, const std::vector<Node*>& lifted);

}  // namespace capsched::alloc
