#include "allocator/stock/preemption/queue_priority.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "allocator/base/saturating.hpp"
#include "allocator/stock/preemption/shares.hpp"

namespace capsched::stock::preemption {
namespace {

/// Whether `a` has the higher priority where the paths of the two leaves part.
bool outranks(const Queue* a, const Queue* b) {
  // A parent's id is below its children's, so the one with the higher parent is not yet at the fork.
  while (a->parent != b->parent) {
    const Queue*& lower = a->parent->id > b->parent->id ? a : b;
    lower = lower->parent;
  }
  return a->spec.priority > b->spec.priority;
}

bool outranks_any(const Queue* queue) {
  for (; queue->parent != nullptr; queue = queue->parent) {
    const auto is_lower = [&](const Queue* sibling) { return sibling->spec.priority < queue->spec.priority; };
    if (std::ranges::any_of(queue->parent->children, is_lower)) return true;
  }
  return false;
}

/// Those of a leaf come before those of the leaves that it outranks, and otherwise the oldest first.
void sort_by_rank(std::vector<Candidate>& candidates) {
  std::map<const Queue*, int> above;
  for (const Candidate& candidate : candidates) above[&candidate.leaf()];
  for (auto& [leaf, count] : above) {
    for (const auto& other : above) count += outranks(other.first, leaf) ? 1 : 0;
  }
  std::ranges::sort(candidates, {}, [&](const Candidate& candidate) {
    return std::pair(above[&candidate.leaf()], candidate.number);
  });
}

/// The further victims that would make room on the node, if it has enough.
std::optional<std::vector<Candidate>> victims_for(const State& state, const Candidate& wanted,
                                                  const Node& node, const Selection& selection) {
  const Scale& cluster = selection.cluster();
  Amounts room = node.free;
  std::vector<Candidate> candidates;
  for (const Candidate& candidate : containers_on(state, node)) {
    if (selection.has(candidate)) {
      room.add(*candidate.size);
    } else if (!candidate.is_am() && outranks(&wanted.leaf(), &candidate.leaf())) {
      candidates.push_back(candidate);
    }
  }
  sort_by_rank(candidates);
  Amounts allowance = selection.allowance();
  std::vector<Candidate> victims;
  for (auto candidate = candidates.begin(); !cluster.fits_in(*wanted.size, room); ++candidate) {
    if (candidate == candidates.end()) return std::nullopt;
    if (cluster.less(allowance, *candidate->size)) continue;
    allowance.add(*candidate->size, -1);
    room.add(*candidate->size);
    victims.push_back(*candidate);
  }
  return victims;
}

/// The first node without a reservation that could be cleared for it, or null.
Node* better_node(const State& state, const Candidate& wanted, const std::vector<Node*>& nodes,
                  const Selection& selection) {
  const Partition* partition = wanted.ask->partition;
  if (partition != wanted.node->partition || (wanted.ask->prefer && !wanted.ask->prefer->relax))
    return nullptr;
  const auto found = std::ranges::find_if(nodes, [&](const Node* node) {
    return node->partition == partition && !node->reserved && victims_for(state, wanted, *node, selection);
  });
  return found == nodes.end() ? nullptr : *found;
}

std::vector<Node*> known_nodes(const State& state) {
  std::vector<Node*> nodes;
  for (const auto& node : state.nodes()) {
    if (node && keeps_containers(node->spec.state)) nodes.push_back(node.get());
  }
  sort_as_hadoop_lists(state, nodes);
  return nodes;
}

}  // namespace

std::optional<Millis> QueuePriorities::select(State& state, const PreemptionSettings& settings,
                                              Selection& selection) {
  const PriorityPreemption& rules = *settings.stock.by_priority;
  const std::set<std::uint64_t> moved_before = std::exchange(moved_, {});
  std::optional<Millis> next;
  std::vector<Candidate> reservations;
  for (Node* node : reserved_nodes(state)) {
    const Candidate reservation = Candidate::reserved(*node);
    if (moved_before.contains(reservation.number)) moved_.insert(reservation.number);
    if (!outranks_any(&reservation.leaf())) continue;
    const Millis ripe = alloc::after(node->reserved->since, rules.delay);
    if (ripe <= state.now()) {
      reservations.push_back(reservation);
    } else {
      next = std::min(ripe, next.value_or(ripe));
    }
  }
  sort_by_rank(reservations);

  std::map<const PartitionQueue*, Amounts> cleared;
  std::vector<Node*> nodes;
  for (const Candidate& wanted : reservations) {
    const PartitionQueue& leaf = state.on(*wanted.node->partition, wanted.leaf());
    Amounts& coming = cleared.try_emplace(&leaf, state.zero()).first->second;
    if (!state.less(leaf.used - leaf.reserved + coming, guarantee_of(state, leaf))) continue;
    if (const auto victims = victims_for(state, wanted, *wanted.node, selection)) {
      coming.add(*wanted.size);
      for (const Candidate& victim : *victims) {
        selection.add(victim);
        selection.spend(*victim.size);
      }
    } else if (rules.moves_reservations && !settings.observe_only && !moved_.contains(wanted.number)) {
      if (nodes.empty()) nodes = known_nodes(state);
      if (Node* better = better_node(state, wanted, nodes, selection)) {
        moved_.insert(wanted.number);
        state.move_reservation(*wanted.node, *better);
      }
    }
  }
  return next;
}

}  // namespace capsched::stock::preemption
