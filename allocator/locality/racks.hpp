// Finds the nodes that an ask prefers, looking only at its racks.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "allocator/index/node_index.hpp"

namespace capsched::alloc {

/// The nodes that keep containers, by rack. It is built when a preference needs it.
class Racks {
 public:
  explicit Racks(const SchedulerState& state) : state_(state) {}

  /// Call it when a node comes, goes, or changes its rack or state.
  void forget() { directory_.reset(); }

  [[nodiscard]] std::span<const Node* const> nodes_in(const std::string& rack) const {
    const auto found = directory().nodes.find(rack);
    if (found == directory().nodes.end()) return {};
    return found->second;
  }

  /// In all racks; at least 1.
  [[nodiscard]] std::int64_t node_count() const { return std::max<std::int64_t>(1, directory().size); }

  /// The best node of that label with room, however long the ask would have to wait for it.
  [[nodiscard]] const Node* best_match(const Ask& ask, const Partition& partition) const {
    const Preferences& prefer = *ask.preferences();
    const Node* best = nullptr;
    std::pair<Locality, Rank> best_key;
    for (const auto& [rack, wanted] : prefer.racks) {
      if (wanted.count <= 0) continue;
      for (const Node* node : nodes_in(rack)) {
        const IndexEntry& entry = entry_for(*node, ask);
        if (node->partition != &partition || (entry.mask & ask.size_class()) == 0) continue;
        if (best != nullptr && best_key < std::pair(Locality::kNode, entry.rank)) continue;
        const std::optional<Locality> match = match_of(prefer, *node);
        if (!match || !has_room(state_, *node, ask.size) || is_blacklisted(*node, *ask.app)) continue;
        if (best != nullptr && best_key < std::pair(*match, entry.rank)) continue;
        best = node;
        best_key = {*match, entry.rank};
      }
    }
    if (best != nullptr || !prefer.relax) return best;
    return choose_node(state_, ask, partition,
                       [&](const Node& node) { return match_of(prefer, node).has_value(); });
  }

 private:
  struct Directory {
    std::map<std::string, NodeList> nodes;
    std::int64_t size = 0;
  };

  const Directory& directory() const {
    if (directory_) return *directory_;
    Directory& made = directory_.emplace(Directory{});
    for (const auto& node : state_.nodes()) {
      if (!node || !keeps_containers(node->state)) continue;
      made.nodes[node->rack].push_back(node.get());
      ++made.size;
    }
    return made;
  }

  const SchedulerState& state_;
  mutable std::optional<Directory> directory_;
};

}  // namespace capsched::alloc
