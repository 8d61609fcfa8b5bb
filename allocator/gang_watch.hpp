// Lets gangs that no domain has room for wait at no cost to the others.
//
// All such gangs of one shape share one count of fits per domain. It follows each node that
// changes, and a gang comes back only when a domain under its ceiling has room for all its containers.
#pragma once

#include <cstdint>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// Call it when what fits on the node may have changed.
inline void note_for_watches(Node& node) {
  GangWatches& watches = node.partition->watches;
  if (watches.by_shape.empty() || watches.listed[index_of(node.id)]) return;
  watches.listed[index_of(node.id)] = true;
  watches.changed.push_back(&node);
}

/// How many containers of that shape the node could take.
std::int64_t fits_for_watch(const Books& books, const Partition& partition, const GangShape& shape,
                            const Node& node);

/// Catches up with the nodes noted, and brings back the gangs that now have room. It can wait until room
/// grows: meanwhile the counts are only too high.
void update_watches(const Books& books, Partition& partition);
/// Brings back all gangs. Call it before the topology goes.
void end_watches(Partition& partition);

/// Parks the gang if its shape is watched and no domain has room for `count`. Returns whether it did.
bool park_if_watched(const Books& books, Ask& ask, std::int64_t count);
/// The same with exact counts. It starts a watch if need be, which looks at every node.
bool park_and_watch(Books& books, Ask& ask, std::int64_t count);

}  // namespace capsched::alloc
