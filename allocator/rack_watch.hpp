// Brings back the asks that wait for their preferred nodes, when room is freed in a rack that they watch.
#pragma once

#include <string>
#include <vector>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// Its keys in Books::asks_by_rack.
std::vector<std::string> racks_to_watch(const Preferences& prefer);
void watch_racks(Books& books, Ask& ask, bool watching);

/// Call it before each search, once all else that could compete is back. It brings back at least the first
/// delayed ask that could start on each freed node.
void wake_for_freed_nodes(Books& books, Partition& partition);

}  // namespace capsched::alloc
