// The State's nodes, and what they add up to.
#include "allocator/stock/state/state.hpp"
#include "core/java_hash_order.hpp"

namespace capsched::stock {
namespace {

/// Of a YARN NodeId on the usual port.
std::uint32_t node_id_hash(const std::string& host) {
  constexpr std::uint32_t kPrime = 493'217;
  constexpr std::uint32_t kSeed = 8501;
  constexpr std::uint32_t kPort = 8041;
  return java::spread((kSeed * kPrime + java::hash_code(host)) * kPrime + kPort);
}

}  // namespace

Place State::place_of(const std::string& name) {
  const auto [entry, is_new] = places_.try_emplace(name, id_at<Place>(places_.size()));
  if (is_new) place_names_.push_back(&entry->first);
  return entry->second;
}

std::vector<RunningContainer> State::set_node(NodeId id, const NodeSpec& spec) {
  Partition& partition = this->partition(spec.label);
  if (index_of(id) >= nodes_.size()) nodes_.resize(index_of(id) + 1);
  if (!nodes_[index_of(id)]) {
    nodes_[index_of(id)] =
        std::make_unique<Node>(Node{id, {.state = NodeState::kNew}, &partition, zero_, zero_, zero_, zero_});
    ring_.add(*nodes_[index_of(id)]);
  }
  Node& node = *nodes_[index_of(id)];
  const bool relabelled = node.partition != &partition;
  std::vector<RunningContainer> lost;
  if (relabelled || !takes_containers(spec.state)) lost = vacate(node, !keeps_containers(spec.state));
  if (node.reserved && (relabelled || !keeps_containers(spec.state))) unreserve(node);
  if (spec.heartbeat_offset != node.spec.heartbeat_offset) ring_.follow_offset();

  const std::vector<Slot> moved = relabelled ? node.containers.slots(table_) : std::vector<Slot>();
  for (const Slot slot : moved) charge(table_[slot], -1);
  count_node(node, -1);
  const Amounts used = node.used();
  node.spec = spec;
  node.partition = &partition;
  node.capacity = calculator_.amounts(spec.capacity);
  node.free = node.capacity - used - node.stopping;
  node.name = place_of(spec.name);
  node.rack = place_of(spec.rack);
  node.hash = node_id_hash(spec.name);
  count_node(node, 1);
  for (const Slot slot : moved) charge(table_[slot], 1);

  if (node.reserved) node.reserved->ask->may_reserve_after.reset();
  follow_room(node);
  note_change();
  return lost;
}

std::vector<RunningContainer> State::remove_node(Node& node) {
  std::vector<RunningContainer> lost = vacate(node, true);
  if (node.reserved) unreserve(node);
  count_node(node, -1);
  ring_.remove(node);
  nodes_[index_of(node.id)].reset();
  note_change();
  return lost;
}

void State::set_stopping(Node& node, const Amounts& stopping) {
  node.free.add(std::exchange(node.stopping, stopping) - stopping);
  follow_room(node);
  note_change();
}

void State::count_node(const Node& node, int sign) {
  const NodeState state = node.spec.state;
  totals_.capacity.add(node.capacity, sign);
  if (!keeps_containers(state)) return;
  totals_.nodes += sign;
  add_to_total(*node.partition, adds_all_to_total(state) ? node.capacity : node.used(), sign);
  if (!takes_containers(state)) return;
  const auto size = node.partition->usable.try_emplace(node.capacity.first(calculator_.types())).first;
  size->second += sign;
  if (size->second == 0) node.partition->usable.erase(size);
}

void State::add_to_total(Partition& partition, const Amounts& amounts, int sign) {
  partition.total.add(amounts, sign);
  totals_.cluster.add(amounts, sign);
}

/// Withdraws its proposals in any case.
std::vector<RunningContainer> State::vacate(Node& node, bool of_containers) {
  std::vector<RunningContainer> lost;
  for (const Slot slot : node.containers.slots(table_)) {
    if (table_[slot].proposal != kNoSlot) {
      release(slot);
    } else if (of_containers) {
      lost.push_back(kill(slot));
    }
  }
  return lost;
}

void State::follow_room(Node& node) {
  const Amounts& needed = node.reserved ? node.reserved->ask->size : calculator_.minimum_allocation();
  const bool has_room =
      takes_containers(node.spec.state) && fits(calculator_, needed, node.free + node.killable);
  if (!node.reserved) return ring_.set_awake(node, has_room);
  if (has_room) set_due(node, true);
}

}  // namespace capsched::stock
