#include "allocator/stock/preemption/between_queues.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "allocator/stock/state/places.hpp"
#include "core/java_hash_order.hpp"

namespace capsched::stock::preemption {
namespace {

using DebtsByLeaf = std::map<QueueId, Debts>;

DebtsByLeaf debts_of(Shares& shares, const Scale& cluster) {
  DebtsByLeaf debts;
  for (const LabelShares& label : shares.labels()) {
    for (const QueueShare& leaf : label.queues) {
      if (cluster.is_positive(leaf.due)) debts[leaf.queue->id].emplace(label.partition->position, leaf.due);
    }
  }
  return debts;
}

/// The order of their paths in a Java hash set of all leaves. It decides who is spared once the allowance is
/// spent.
std::vector<const Queue*> in_hadoop_order(const State& state, const DebtsByLeaf& debts) {
  const std::size_t buckets = java::buckets_for(std::ranges::count_if(state.queues(), &Queue::is_leaf));
  std::vector<std::pair<std::size_t, QueueId>> placed;
  for (const auto& [id, debt] : debts)
    placed.emplace_back(java::spread(java::hash_code(state.queues()[index_of(id)].spec.path)) % buckets, id);
  std::ranges::sort(placed);
  std::vector<const Queue*> leaves;
  leaves.reserve(placed.size());
  for (const auto& [bucket, id] : placed) leaves.push_back(&state.queues()[index_of(id)]);
  return leaves;
}

class Collection {
 public:
  Collection(State& state, const Queue& leaf, Debts& debts, bool conservative, Selection& selection)
      : state_(state), leaf_(leaf), debts_(debts), conservative_(conservative), selection_(selection) {}

  void run() {
    if (state_.has_lenders() && debts_.rbegin()->first != state_.default_partition().position)
      take_borrowed();
    leaf_.find_last_runnable([&](const App& app) {
      if (debts_.empty()) return true;
      take_reserved(app);
      if (selection_.cluster().has_any(selection_.allowance())) take_running(app);
      return false;
    });
    take_ams();
  }

 private:
  bool take(const Candidate& candidate) { return selection_.take(candidate, debts_, conservative_); }

  void take_borrowed() {
    const Partition* home = &state_.default_partition();
    std::vector<Candidate> borrowed;
    leaf_.find_runnable([&](const App& app) {
      for (const Candidate& candidate : containers_of(state_, app)) {
        if (candidate.ask->partition == home && candidate.node->partition != home)
          borrowed.push_back(candidate);
      }
      return false;
    });
    sort_newest_app_first(borrowed);
    for (const Candidate& candidate : borrowed) take(candidate);
  }

  /// A reservation ends even if it does not count toward a debt.
  void take_reserved(const App& app) {
    for (const auto& [key, ask] : app.asks) {
      std::vector<Node*> nodes = ask.reserved;
      std::ranges::stable_sort(nodes, {}, [&ask = ask](const Node* node) { return bucket_of(ask, *node); });
      for (Node* node : nodes) {
        if (debts_.empty()) return;
        take(Candidate::reserved(*node));
        selection_.unreserve(*node);
      }
    }
  }

  void take_running(const App& app) {
    for (const Candidate& candidate : containers_of(state_, app)) {
      if (debts_.empty()) return;
      if (candidate.killable || selection_.has(candidate)) continue;
      if (candidate.is_am()) {
        ams_.push_back(candidate);
      } else {
        take(candidate);
      }
    }
  }

  /// The leaf keeps AMs up to its AM share of its guarantee on the default partition.
  void take_ams() {
    const Amounts kept = scaled(state_.on(state_.default_partition(), leaf_).min, leaf_.spec.am_share);
    Amounts held = state_.zero();
    for (const Candidate& am : ams_) held.add(*am.size);
    for (const Candidate& am : ams_) {
      if (debts_.empty() || !state_.less(kept, held)) return;
      if (take(am)) held.add(*am.size, -1);
    }
  }

  State& state_;
  const Queue& leaf_;
  Debts& debts_;
  bool conservative_;
  Selection& selection_;
  std::vector<Candidate> ams_;  ///< that were passed over
};

/// Finds the containers whose end would let a node's reserved one start.
class NodeClearing {
 public:
  NodeClearing(const State& state, DebtsByLeaf debts, Selection& selection)
      : state_(state), debts_(std::move(debts)), selection_(selection) {}

  /// How much it would take, in reserved containers. Each victim is held against the whole of its leaf's
  /// debt.
  [[nodiscard]] std::optional<float> cost_of(const Node& node) {
    std::vector<Candidate> victims;
    if (!find_victims(node, false, victims)) return std::nullopt;
    Amounts sum = state_.zero();
    for (const Candidate& victim : victims) sum.add(*victim.size);
    float cost = 0;
    for (std::size_t type = 0; type < state_.calculator().counted(); ++type) {
      if (sum[type] > 0) cost = std::max(cost, hadoop::ratio_of(sum[type], node.reserved->size[type]));
    }
    return cost;
  }

  /// If the debts fall short, they are restored. As in Hadoop, the allowance is not.
  void clear(const Node& node) {
    std::vector<Candidate> victims;
    const bool is_enough = find_victims(node, true, victims);
    for (const Candidate& victim : victims)
      is_enough ? selection_.add(victim) : debt_of(victim)->add(*victim.size);
  }

 private:
  Amounts* debt_of(const Candidate& candidate) {
    const auto leaf = debts_.find(candidate.leaf().id);
    if (leaf == debts_.end()) return nullptr;
    const auto debt = leaf->second.find(candidate.node->partition->position);
    return debt == leaf->second.end() ? nullptr : &debt->second;
  }

  /// Returns whether they are enough. It lists only those that have not been selected yet.
  bool find_victims(const Node& node, bool pays, std::vector<Candidate>& victims) {
    const Scale& cluster = selection_.cluster();
    Amounts room = node.free + node.killable;
    if (cluster.fits_in(node.reserved->size, room)) return false;
    std::vector<Candidate> candidates = containers_on(state_, node);
    sort_newest_app_first(candidates);
    for (const Candidate& candidate : candidates) {
      const Amounts& size = *candidate.size;
      Amounts* debt = candidate.killable || candidate.is_am() ? nullptr : debt_of(candidate);
      if (debt == nullptr || !cluster.fits_in(size, *debt) || !cluster.fits_in(size, selection_.allowance()))
        continue;
      if (pays) {
        debt->add(size, -1);
        selection_.spend(size);
      }
      if (!selection_.has(candidate)) victims.push_back(candidate);
      room.add(size);
      if (cluster.fits_in(node.reserved->size, room)) return true;
    }
    return false;
  }

  const State& state_;
  DebtsByLeaf debts_;
  Selection& selection_;
};

}  // namespace

void select_between_queues(State& state, Shares& shares, const SharingRules& rules, bool conservative,
                           Selection& selection) {
  shares.find_dues(state, rules, selection.allowance());
  for (const auto& [candidate, wait] : selection.entries()) {
    const Partition& partition = *candidate.node->partition;
    QueueShare* leaf = shares.find(partition, candidate.leaf());
    if (leaf == nullptr) continue;
    const Scale label(state.calculator(), partition.total);
    Selection::deduct(label, *candidate.size, leaf->due);
    leaf->due = label.greater(leaf->due, label.none());
  }
  DebtsByLeaf debts = debts_of(shares, selection.cluster());
  if (debts.empty()) return;
  for (const Queue* leaf : in_hadoop_order(state, debts)) {
    state.reorder_apps(*state.on(state.default_partition(), *leaf).queue);
    Collection(state, *leaf, debts[leaf->id], conservative, selection).run();
  }
}

void select_for_reservations(const State& state, Shares& shares, Selection& selection) {
  shares.find_dues(state, {.counts_reserved_twice = true}, selection.allowance());
  DebtsByLeaf debts = debts_of(shares, selection.cluster());
  if (debts.empty()) return;
  NodeClearing clearing(state, std::move(debts), selection);
  std::vector<std::pair<float, const Node*>> costs;
  for (const Node* node : reserved_nodes(state)) {
    if (const std::optional<float> cost = clearing.cost_of(*node)) costs.emplace_back(*cost, node);
  }
  std::ranges::stable_sort(costs, {}, &std::pair<float, const Node*>::first);
  for (const auto& [cost, node] : costs) clearing.clear(*node);
}

}  // namespace capsched::stock::preemption
