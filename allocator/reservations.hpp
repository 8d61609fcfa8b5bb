// The nodes that stock Hadoop reserves for an ask that does not fit on them; see AllocatorSettings.
//
// Such a node takes nothing else, and the container counts as used by the ask's user and queues. Where
// containers come and go, holds stand in for this, so the first end on a label ends all its reservations.
#pragma once

#include <cstdint>

#include "allocator/books.hpp"

namespace capsched::alloc {

void reserve(Books& books, Node& node, Ask& ask);
/// Leaves the ask that many, the oldest.
void end_reservations(Books& books, Ask& ask, std::int64_t most = 0);
void end_reservations(Books& books, Partition& partition);
void end_reservations(Books& books);

/// The part of some usage that is only reserved.
struct Reserved {
  Amounts sum;
  const Node* node = nullptr;  ///< one of those concerned
};
Reserved reserved_in(const QueueLane& lane);
Reserved reserved_by(const UserLane& user);

}  // namespace capsched::alloc
