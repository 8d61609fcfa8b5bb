#include "allocator/nodes.hpp"

#include <memory>

#include "allocator/apps.hpp"
#include "allocator/decisions.hpp"
#include "allocator/gang_watch.hpp"
#include "allocator/holds.hpp"
#include "allocator/ledger.hpp"
#include "allocator/node_index.hpp"
#include "allocator/reservations.hpp"

namespace capsched::alloc {
namespace {

void withdraw_proposals(Books& books, const Node& node) {
  for (const Slot slot : node.containers.slots(books.containers)) {
    const Container& container = books.containers[slot];
    // An earlier container of the same gang has taken this one with it.
    if (container.id != ContainerId{} && container.proposal != kNoSlot) withdraw(books, container.proposal);
  }
}

std::vector<RunningContainer> lose_containers(Books& books, const Node& node) {
  std::vector<RunningContainer> lost;
  for (const Slot slot : node.containers.slots(books.containers)) {
    lost.push_back(describe(books.containers[slot]));
    release(books, slot);
  }
  return lost;
}

void count_node(Books& books, const Node& node, Amount sign) {
  add_to_total(node.partition->total, node, sign);
  node.partition->nodes += keeps_containers(node.state) ? sign : 0;
  books.racks.reset();
  books.all_capacity.add(node.capacity, sign);
  mark_lanes_stale(books, *node.partition);
}

void relabel(Books& books, Node& node, Partition& partition) {
  const std::vector<Slot> slots = node.containers.slots(books.containers);
  for (const Slot slot : slots) refund(books, books.containers[slot]);
  unseat_node(node);
  node.partition = &partition;
  for (const Slot slot : slots) charge(books, books.containers[slot]);
}

// Domains span labels, and their tiers depend on all nodes: every parked gang deserves another try.
void forget_topology(Books& books) {
  books.racks.reset();
  books.stale = true;
  if (!books.topology) return;
  ++books.claims.topology;
  books.topology.reset();
  for (const auto& partition : books.partitions) {
    end_watches(*partition);
    partition->room_grew = true;
  }
}

Node& add_node(Books& books, NodeId id, Partition& partition) {
  if (index_of(id) >= books.nodes.size()) books.nodes.resize(index_of(id) + 1);
  Node& node = *(books.nodes[index_of(id)] = std::make_unique<Node>());
  node.id = id;
  node.partition = &partition;
  node.capacity = node.used = Amounts(books.shares.types());
  count_node(books, node, 1);
  books.largest_node = {};
  books.names_stale = true;
  forget_topology(books);
  return node;
}

}  // namespace

std::vector<RunningContainer> set_node(Books& books, NodeId id, const NodeSpec& spec) {
  Partition& partition = partition_of(books, spec.label);
  Node& node = books.find(id) != nullptr ? *books.find(id) : add_node(books, id, partition);
  const Amounts capacity(spec.capacity, books.shares.types());
  const bool relabelled = node.partition != &partition;
  if (node.rack != spec.rack) {
    node.rack = spec.rack;
    partition.room_grew = true;  // for a gang whose blacklist has the old rack
    forget_topology(books);
  }
  if (node.name != spec.name) {
    node.name = spec.name;
    partition.room_grew = true;  // for a gang whose blacklist has the old name
    books.names_stale = true;
  }
  books.stale |= books.names_stale;
  if (!relabelled && node.state == spec.state && node.capacity == capacity) return {};

  end_hold(books, node);
  end_reservations(books, *node.partition);
  if (relabelled || !takes_containers(spec.state)) withdraw_proposals(books, node);
  std::vector<RunningContainer> lost;
  if (!keeps_containers(spec.state)) lost = lose_containers(books, node);
  count_node(books, node, -1);
  if (relabelled) relabel(books, node, partition);
  node.state = spec.state;
  if (relabelled || node.capacity != capacity) books.largest_node = {};
  node.capacity = capacity;
  count_node(books, node, 1);
  seat_node(books, node);
  return lost;
}

std::vector<RunningContainer> remove_node(Books& books, Node& node) {
  end_hold(books, node);
  end_reservations(books, *node.partition);
  withdraw_proposals(books, node);
  std::vector<RunningContainer> lost = lose_containers(books, node);
  count_node(books, node, -1);
  unseat_node(node);
  forget_topology(books);
  books.largest_node = {};
  books.nodes[index_of(node.id)].reset();
  return lost;
}

void add_to_total(Amounts& total, const Node& node, Amount sign) {
  total.add(adds_all_to_total(node.state) ? node.capacity : node.used, sign);
}

}  // namespace capsched::alloc
