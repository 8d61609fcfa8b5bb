#include "allocator/reservations.hpp"

#include <algorithm>
#include <utility>

#include "allocator/demand_index.hpp"
#include "allocator/ledger.hpp"
#include "allocator/node_index.hpp"

namespace capsched::alloc {
namespace {

void book_reservation(Books& books, Node& node, Ask& ask, Amount sign) {
  node.reserver = sign > 0 ? &ask : nullptr;
  node.closed = sign > 0;
  seat_node(books, node);
  node.partition->room_grew |= sign < 0;
  ask.reserved += sign;
  add_usage(books, *ask.lane->user, ask.size, sign);
  follow_queue_room(books, *ask.lane->user->leaf);
}

template <class Counts>
Reserved sum_of_reservations(const Partition& partition, const Counts& counts) {
  Reserved reserved{Amounts(partition.total.size())};
  for (const Node* node : partition.reserved) {
    if (!counts(*node->reserver->lane->user)) continue;
    reserved.sum.add(node->reserver->size);
    reserved.node = node;
  }
  return reserved;
}

}  // namespace

void reserve(Books& books, Node& node, Ask& ask) {
  node.partition->reserved.push_back(&node);
  book_reservation(books, node, ask, 1);
}

void end_reservations(Books& books, Ask& ask, std::int64_t most) {
  if (ask.reserved <= most) return;
  std::vector<Node*>& nodes = ask.lane->partition->reserved;
  for (auto node = nodes.rbegin(); ask.reserved > most; ++node) {
    if ((*node)->reserver == &ask) book_reservation(books, **node, ask, -1);
  }
  std::erase_if(nodes, [](const Node* node) { return node->reserver == nullptr; });
}

void end_reservations(Books& books, Partition& partition) {
  for (Node* node : std::exchange(partition.reserved, {}))
    book_reservation(books, *node, *node->reserver, -1);
}

void end_reservations(Books& books) {
  for (const auto& partition : books.partitions) end_reservations(books, *partition);
}

Reserved reserved_in(const QueueLane& lane) {
  return sum_of_reservations(*lane.partition, [&](const UserLane& user) {
    const QueueLane* above = user.leaf;
    while (above != nullptr && above != &lane) above = above->parent;
    return above != nullptr;
  });
}

Reserved reserved_by(const UserLane& user) {
  return sum_of_reservations(*user.leaf->partition, [&](const UserLane& other) { return &other == &user; });
}

}  // namespace capsched::alloc
