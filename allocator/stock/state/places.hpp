// Where an application wants its containers, and where it does not.
#pragma once

#include <algorithm>

#include "allocator/stock/state/records.hpp"

namespace capsched::stock {

/// Null if it is not listed.
inline auto* find_place(auto& counts, Place place) {
  const auto found = std::partition_point(counts.begin(), counts.end(),
                                          [place](const PlaceCount& entry) { return entry.place < place; });
  return found != counts.end() && found->place == place ? &*found : nullptr;
}

inline bool is_blacklisted(const Node& node, const App& app) {
  return !app.blacklist.empty() &&
         (std::binary_search(app.blacklist.begin(), app.blacklist.end(), node.name) ||
          std::binary_search(app.blacklist.begin(), app.blacklist.end(), node.rack));
}

/// Hadoop goes through an ask's reservations in this order, and of equals the oldest first.
inline std::size_t bucket_of(const Ask& ask, const Node& node) { return node.hash & (ask.buckets - 1); }

}  // namespace capsched::stock
