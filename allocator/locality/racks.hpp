// Finds the nodes that an ask prefers, looking only at those and at its racks.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "allocator/index/node_index.hpp"

namespace capsched::alloc {

/// The nodes that keep containers, by rack and by name. It is built when a preference needs it.
class Racks {
 public:
  explicit Racks(const SchedulerState& state) : state_(state) {}

  /// Call it when a node comes, goes, or changes its name, rack or state.
  void forget() {
    directory_.reset();
    ++generation_;
  }
  /// Call it when the host states the ask's preferences.
  void forget(const Ask& ask) { named_.erase(ask); }

  [[nodiscard]] std::span<const Node* const> nodes_in(const std::string& rack) const {
    const auto found = directory().by_rack.find(rack);
    if (found == directory().by_rack.end()) return {};
    return found->second;
  }

  /// In all racks; at least 1.
  [[nodiscard]] std::int64_t node_count() const {
    return std::max<std::int64_t>(1, std::ssize(directory().by_name));
  }

  /// The best node of that label with room, however long the ask would have to wait for it.
  [[nodiscard]] const Node* best_match(const Ask& ask, const Partition& partition) const {
    Best best{state_, ask, partition};
    for (const auto& [node, count, rack] : named_by(ask)) {
      if (best.is_beaten_by(*node) && *count > 0 && rack->count > 0) best.offer(*node);
    }
    if (best.node == nullptr) search_racks(best);
    const Preferences& prefer = *ask.preferences();
    if (best.node != nullptr || !prefer.relax) return best.node;
    return choose_node(state_, ask, partition,
                       [&](const Node& node) { return match_of(prefer, node).has_value(); });
  }

 private:
  struct Directory {
    std::map<std::string, NodeList> by_rack;
    std::unordered_multimap<std::string_view, const Node*> by_name;
  };

  /// A node that an ask names, with the ask's counts for it and for its rack.
  struct NamedNode {
    const Node* node;
    const std::int64_t* count;
    const RackPreference* rack;
  };
  struct Named {
    std::optional<std::uint64_t> generation;
    std::vector<NamedNode> nodes;
  };

  /// Of the nodes that it is offered and that would take the ask, the first in the ask's order of nodes.
  struct Best {
    [[nodiscard]] bool is_beaten_by(const Node& other) const {
      const IndexEntry& entry = entry_for(other, ask);
      return other.partition == &partition && (entry.mask & ask.size_class()) != 0 && entry.rank < rank;
    }
    void offer(const Node& other) {
      if (!has_room(state, other, ask.size) || is_blacklisted(other, *ask.app)) return;
      node = &other;
      rank = entry_for(other, ask).rank;
    }

    const SchedulerState& state;
    const Ask& ask;
    const Partition& partition;
    const Node* node = nullptr;
    Rank rank{kLastRank, kLastRank};
  };

  // The more racks an ask prefers, the sooner the label's own order of nodes comes to one of them.
  void search_racks(Best& best) const {
    constexpr std::size_t kTriesPerRack = 2;
    const Preferences& prefer = *best.ask.preferences();
    std::size_t tries = prefer.racks.size() * kTriesPerRack;
    const auto is_in_rack = [&](const Node& node) { return match_of(prefer, node) == Locality::kRack; };
    const Node* first = choose_node(state_, best.ask, best.partition,
                                    [&](const Node& node) { return tries-- == 0 || is_in_rack(node); });
    if (first == nullptr) return;
    if (is_in_rack(*first)) return best.offer(*first);
    for (const auto& [rack, wanted] : prefer.racks) {
      if (wanted.count <= 0 || !wanted.relax) continue;
      for (const Node* node : nodes_in(rack)) {
        if (best.is_beaten_by(*node)) best.offer(*node);
      }
    }
  }

  const std::vector<NamedNode>& named_by(const Ask& ask) const {
    Named& named = named_[ask];
    if (named.generation == generation_) return named.nodes;
    const Preferences& prefer = *ask.preferences();
    named = {generation_, {}};
    named.nodes.reserve(prefer.nodes.size());
    for (const auto& [name, count] : prefer.nodes) {
      for (auto [each, end] = directory().by_name.equal_range(name); each != end; ++each) {
        const auto rack = prefer.racks.find(each->second->rack);
        if (rack != prefer.racks.end()) named.nodes.push_back({each->second, &count, &rack->second});
      }
    }
    return named.nodes;
  }

  const Directory& directory() const {
    if (directory_) return *directory_;
    Directory& made = directory_.emplace(Directory{});
    for (const auto& node : state_.nodes()) {
      if (!node || !keeps_containers(node->state)) continue;
      made.by_rack[node->rack].push_back(node.get());
      made.by_name.emplace(node->name, node.get());
    }
    return made;
  }

  const SchedulerState& state_;
  std::uint64_t generation_ = 0;
  mutable std::optional<Directory> directory_;
  mutable SideTable<Ask, Named> named_;
};

}  // namespace capsched::alloc
