#include "allocator/stock/preemption/selection.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/java_hash_order.hpp"

namespace capsched::stock::preemption {
namespace {

/// The oldest first.
void append_confirmed(const State& state, const auto& list, std::vector<Candidate>& candidates) {
  const auto before = std::ssize(candidates);
  list.for_each(state.containers(), [&](Slot slot) {
    if (state.containers()[slot].proposal == kNoSlot) candidates.push_back(Candidate::running(state, slot));
  });
  // Only a container that was reserved first is out of order.
  if (!std::ranges::is_sorted(candidates.begin() + before, candidates.end(), {}, &Candidate::number))
    std::ranges::sort(candidates.begin() + before, candidates.end(), {}, &Candidate::number);
}

}  // namespace

std::vector<Candidate> containers_of(const State& state, const App& app) {
  std::vector<Candidate> candidates;
  for (const auto& [key, ask] : app.asks) append_confirmed(state, ask.containers, candidates);
  std::ranges::reverse(candidates);
  return candidates;
}

std::vector<Candidate> containers_on(const State& state, const Node& node) {
  std::vector<Candidate> candidates;
  append_confirmed(state, node.containers, candidates);
  return candidates;
}

void sort_newest_app_first(std::vector<Candidate>& candidates) {
  std::ranges::sort(candidates, std::greater(), [](const Candidate& candidate) {
    return std::pair(candidate.app().id, candidate.number);
  });
}

void sort_as_hadoop_lists(const State& state, std::vector<Node*>& nodes) {
  const std::size_t buckets = java::buckets_for(static_cast<std::size_t>(state.node_count()));
  std::ranges::sort(nodes, {}, [&](const Node* node) { return std::pair(node->hash % buckets, node->id); });
}

std::vector<Node*> reserved_nodes(const State& state) {
  std::vector<Node*> nodes;
  for (const auto& partition : state.partitions())
    nodes.insert(nodes.end(), partition->reserved.begin(), partition->reserved.end());
  sort_as_hadoop_lists(state, nodes);
  return nodes;
}

void Selection::add(const Candidate& candidate) {
  numbers_.insert(candidate.number);
  entries_.push_back({candidate, wait_});
}

bool Selection::take(const Candidate& candidate, Debts& debts, bool conservative) {
  const auto found = debts.find(candidate.node->partition->position);
  const Amounts& size = *candidate.size;
  if (found == debts.end() || has(candidate)) return false;
  Amounts& debt = found->second;
  // Hadoop's mark of a resource that is settled, which decides below whether the whole debt is.
  for (std::size_t type = 0; type < debt.size(); ++type) {
    if (debt[type] == 0) debt[type] = -1;
  }
  if (!cluster_.has_any(debt) || !cluster_.fits_in(size, allowance_)) return false;
  if (conservative ? !cluster_.has_all(debt) : !cluster_.less(not_negative(debt - size), not_negative(debt)))
    return false;
  debt.add(size, -1);
  if (!cluster_.is_positive(debt)) debts.erase(found);
  spend(size);
  add(candidate);
  return true;
}

}  // namespace capsched::stock::preemption
