// When stock Hadoop's reservations of nodes take all the room of a label; see AllocatorSettings.
//
// Hadoop reserves a node for each container that fits on none, and counts that as usage. Where containers
// come and go, reservations are soon served, and holds.hpp stands for them. On a quiet label they stay.
#pragma once

#include "allocator/books.hpp"

namespace capsched::alloc {

/// The classes for which reserves_all can hold. The label must have a root.
SizeMask reserving_classes(const Books& books, const Partition& partition);

/// For an ask of such a class that the queues have room for.
bool reserves_all(const Books& books, const Ask& ask);

}  // namespace capsched::alloc
