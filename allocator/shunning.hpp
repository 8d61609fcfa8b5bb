// Keeps the search away from nodes that every competing application has on its blacklist.
//
// Such nodes stay idle, so their room would otherwise have each decision try every ask. A label's `shunned`
// names may be too few but never too many: they shrink at once, and grow only after a search has failed.
#pragma once

#include "allocator/books.hpp"
#include "allocator/node_index.hpp"

namespace capsched::alloc {

inline bool is_shunned(const Node& node) { return is_listed(node, node.partition->shunned); }

SizeMask classes_off_shunned_nodes(const Partition& partition);
/// The classes that fit on a node that some competing application may use.
inline SizeMask open_classes(const Partition& partition) {
  return partition.shunned.empty() ? partition.emptiest.mask() : classes_off_shunned_nodes(partition);
}

/// Call it when the lane takes or leaves its seat, or its application's blacklist changes.
void follow_blacklist(const AppLane& lane);
/// Call it when no ask has a turn.
void find_shunned(Books& books);

}  // namespace capsched::alloc
