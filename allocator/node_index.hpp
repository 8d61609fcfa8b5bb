// Keeps each label's usable nodes in order of load, and picks one for a container.
#pragma once

#include <cstdint>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// What is neither used nor held for a claim. It can be negative.
inline Amount free_on(const Node& node, std::size_t type) {
  return node.capacity[type] - node.used[type] - (node.held ? (*node.held)[type] : 0);
}

/// `sizes` are those of its own label, or of the one that it lends to.
SizeMask classes_that_fit(const Node& node, const SizeClasses& sizes);

/// Call it after the node's usage, size or state has changed.
void seat_node(const Books& books, Node& node);
void unseat_node(Node& node);
/// Catches up with new names and size classes.
void refresh_nodes(Books& books);

/// The emptiest node that fits the ask or, if it packs, the fullest; null if none does.
Node* choose_node(const Books& books, const Ask& ask);
/// The same among the nodes of its own label or of a lender.
Node* choose_node(const Books& books, const Ask& ask, const Partition& partition);
/// Where the node stands in the order that the ask follows.
const Seat& seat_for(const Node& node, const Ask& ask);
/// Whether the node has that much free, whatever its label and state.
bool has_room(const Books& books, const Node& node, const Amounts& size);
/// Whether it would if it were empty.
bool is_large_enough(const Books& books, const Node& node, const Amounts& size);
/// How many of the ask's containers the node could take. The result is small enough to add up.
std::int64_t containers_that_fit(const Books& books, const Node& node, const Ask& ask);
/// The same for a node that has room for one, whatever its label and state.
std::int64_t copies_that_fit(const Books& books, const Node& node, const Amounts& size);
/// By its name or its rack.
inline bool is_listed(const Node& node, const std::set<std::string>& names) {
  return !names.empty() && (names.contains(node.name) || names.contains(node.rack));
}
inline bool is_blacklisted(const Node& node, const App& app) { return is_listed(node, app.blacklist); }
/// Whether the node has the ask's label and takes containers, and no hold, blacklist or preference rules it
/// out.
bool is_usable(const Node& node, const Ask& ask);

/// choose_node() among those that `accept` likes.
template <class Accept>
Node* first_node(const Books& books, const Ask& ask, const Partition& partition, Accept&& accept) {
  const bool own = &partition == ask.lane->partition;
  const auto& order = ask.packs ? (own ? partition.fullest : partition.spare_fullest)
                                : (own ? partition.emptiest : partition.spare_emptiest);
  Node* chosen = nullptr;
  order.find(ask.size_class, [&](const auto& entry) {
    Node& node = *entry.item;
    if (has_room(books, node, ask.size) && !is_blacklisted(node, *ask.app) && accept(node)) chosen = &node;
    return chosen != nullptr;
  });
  return chosen;
}

}  // namespace capsched::alloc
