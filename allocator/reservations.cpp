#include "allocator/reservations.hpp"

#include <algorithm>

#include "allocator/rules.hpp"

namespace capsched::alloc {

// Nodes that are too small for an ask are not reserved, so only a size that fits on each can take all room.
SizeMask reserving_classes(const Books& books, const Partition& partition) {
  const QueueLane& root = *partition.root();
  const SizeMask without_node = partition.obstructing & ~partition.emptiest.mask();
  if (books.now < partition.quiet_from || without_node == 0 || partition.smallest_node.size() == 0) return 0;
  const Amounts none(root.max.size());
  Amounts room_each = none;
  for (std::size_t type = 0; type < books.shares.counted(); ++type)
    room_each[type] = (root.max[type] - root.used[type]) / partition.most_asked;
  return without_node & partition.sizes.fitting(partition.smallest_node, none) &
         ~partition.sizes.fitting(room_each, none);
}

bool reserves_all(const Books& books, const Ask& ask) {
  if (ask.gang || ask.preferred || !ask.app->blacklist.empty()) return false;
  const QueueLane& root = *ask.lane->partition->root();
  std::int64_t count = ask.pending();
  for (std::size_t type = 0; type < books.shares.counted(); ++type) {
    if (ask.size[type] > 0) count = std::min(count, (root.max[type] - root.used[type]) / ask.size[type]);
  }
  return count > 0 && count < ask.pending() && !over_user_limit(books, *ask.lane->user) &&
         !user_refusal_after(books, ask, count - 1);
}

}  // namespace capsched::alloc
