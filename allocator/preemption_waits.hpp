// Tells an ask that it waits for preemption: for its own victims, or because of another's held room.
#pragma once

#include <optional>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// kPreempting, if the ask has a claim.
std::optional<Wait> wait_for_victims(const Books& books, const Ask& ask);
/// kRoomHeld, if the ask, which the nodes refuse, would fit were nothing held. It leaves the books as they
/// are.
std::optional<Wait> wait_for_held_room(Books& books, const Ask& ask);

}  // namespace capsched::alloc
