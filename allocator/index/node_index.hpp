// Keeps each label's usable nodes in order of load, and picks one for a container.
#pragma once

#include <algorithm>
#include <tuple>

#include "allocator/state/audit.hpp"
#include "allocator/state/node_fit.hpp"

namespace capsched::alloc {

class NodeIndex {
 public:
  NodeIndex(const SchedulerState& state, Events& events) : state_(state), events_(events) {}

  /// Call it after the node's usage, reserve, size or state has changed.
  void update(const Node& node) {
    const Partition& partition = *node.partition;
    NodeOrders& orders = partition.nodes.edit();
    NodeEntries& entries = node.index.edit();
    if (!names_stale_) {
      place_by_load(node, classes_that_fit(node, partition), orders.packs, orders.own, entries.own);
      if (partition.lends_to != nullptr)
        place_by_load(node, classes_that_fit(node, *partition.lends_to), true, orders.lent, entries.lent);
    }
    events_.indexed(node);
  }

  void remove(const Node& node) {
    NodeOrders& orders = node.partition->nodes.edit();
    place_by_load(node, 0, true, orders.own, node.index.edit().own);
    place_by_load(node, 0, true, orders.lent, node.index.edit().lent);
    events_.indexed(node);
  }

  // These take effect at the next refresh().
  void mark_names_stale() { names_stale_ = true; }
  void mark_stale(const Partition& partition) { partition.nodes.edit().stale = true; }
  /// An ask on the label wants the fullest node.
  void start_packing(const Partition& partition) { partition.nodes.edit().packs = true; }

  void refresh() {
    if (names_stale_) rank_names();
    for (const Partition* lender : state_.lenders()) {
      if (lender->lends_to->nodes->stale) mark_stale(*lender);
    }
    if (std::ranges::none_of(state_.partitions(), [](const auto& each) { return each->nodes->stale; }))
      return;
    for (const auto& node : state_.nodes()) {
      if (node && node->partition->nodes->stale) update(*node);
    }
    for (const auto& partition : state_.partitions()) partition->nodes.edit().stale = false;
  }

  void audit(Audit& audit) const {
    audit.nodes([&](const Node& node) {
      const Partition& partition = *node.partition;
      const NodeOrders& orders = *partition.nodes;
      const SizeMask own = classes_that_fit(node, partition);
      const SizeMask lent = partition.lends_to == nullptr ? 0 : classes_that_fit(node, *partition.lends_to);
      audit.check_entry(orders.own.emptiest, node, node.index->own.emptiest, own);
      audit.check_entry(orders.own.fullest, node, node.index->own.fullest, orders.packs ? own : 0);
      audit.check_entry(orders.lent.emptiest, node, node.index->lent.emptiest, lent);
      audit.check_entry(orders.lent.fullest, node, node.index->lent.fullest, lent);
    });
    audit.partitions([&](const Partition& partition) {
      for (const auto* orders : {&partition.nodes->own, &partition.nodes->lent}) {
        audit.check_ranking(orders->emptiest, "its order of empty nodes");
        audit.check_ranking(orders->fullest, "its order of full nodes");
      }
    });
  }

 private:
  void rank_names() {
    NodeList sorted;
    for (const auto& node : state_.nodes()) {
      if (!node) continue;
      remove(*node);
      mark_stale(*node->partition);
      sorted.push_back(node.get());
    }
    std::ranges::sort(sorted, {}, [](const Node* node) { return std::tie(node->name, node->id); });
    for (std::uint32_t rank = 0; rank < sorted.size(); ++rank) sorted[rank]->index.edit().name_rank = rank;
    names_stale_ = false;
  }

  // The mean of used / capacity over the counted resources that the node has.
  [[gnu::always_inline]] double load_of(const Node& node) const {
    double sum = 0;
    int terms = 0;
    for_types(state_.counted(), [&](std::size_t type) {
      if (node.capacity[type] == 0) return;
      sum += static_cast<double>(node.used()[type]) / static_cast<double>(node.capacity[type]);
      ++terms;
    });
    return terms == 0 ? 0 : sum / terms;
  }

  // `asking` is the node's own partition, or the one that it lends to.
  static SizeMask classes_that_fit(const Node& node, const Partition& asking) {
    if (!is_open(node)) return 0;
    return node.reserved->any ? classes_beside_kept(node, asking)
                              : asking.sizes().fitting(node.capacity, node.used());
  }

  [[gnu::noinline]] static SizeMask classes_beside_kept(const Node& node, const Partition& asking) {
    Amounts open = node.capacity;
    for (std::size_t type = 0; type < open.size(); ++type) open[type] -= kept_on(node, type);
    return asking.sizes().fitting(open, node.used());
  }

  [[gnu::always_inline]] void place_by_load(const Node& node, SizeMask fitting, bool packs,
                                            ByLoad<Ranking<Node, 1>>& orders,
                                            ByLoad<IndexEntry>& entries) const {
    const std::uint64_t load = fitting == 0 ? 0 : ordinal(load_of(node));
    orders.emptiest.place(node, entries.emptiest, {{load, node.name_rank()}, fitting});
    if (packs) orders.fullest.place(node, entries.fullest, {{~load, node.name_rank()}, fitting});
  }

  const SchedulerState& state_;
  Events& events_;
  bool names_stale_ = false;
};

/// Whether the ask takes the fullest node of that label. Under a lending limit all do, so that the room which
/// stays free is in whole nodes.
inline bool packs_on(const Ask& ask, const Partition& partition) {
  return ask.packs || partition.keeps_room();
}

/// Where the node stands in the order that the ask follows.
inline const IndexEntry& entry_for(const Node& node, const Ask& ask) {
  const ByLoad<IndexEntry>& entries = node.partition == &ask.partition() ? node.index->own : node.index->lent;
  return packs_on(ask, *node.partition) ? entries.fullest : entries.emptiest;
}

/// Of the nodes of the ask's own label or of a lender that fit it and that `accept` likes: the emptiest or,
/// if it packs, the fullest. Null if there is none.
const Node* choose_node(const SchedulerState& state, const Ask& ask, const Partition& partition,
                        auto&& accept) {
  const auto& orders = &partition == &ask.partition() ? partition.nodes->own : partition.nodes->lent;
  const Node* chosen = nullptr;
  (packs_on(ask, partition) ? orders.fullest : orders.emptiest)
      .find(ask.size_class(), [&](const auto& listed) {
        const Node& node = *listed.item;
        if (has_room(state, node, ask.size) && !is_blacklisted(node, *ask.app) && accept(node))
          chosen = &node;
        return chosen != nullptr;
      });
  return chosen;
}

inline const Node* choose_node(const SchedulerState& state, const Ask& ask, const Partition& partition) {
  return choose_node(state, ask, partition, [](const Node&) { return true; });
}

inline const Node* choose_node(const SchedulerState& state, const Ask& ask) {
  return choose_node(state, ask, ask.partition());
}

}  // namespace capsched::alloc
