// Where an application wants its containers, and where it does not.
#pragma once

#include <algorithm>

#include "allocator/stock/state/records.hpp"

namespace capsched::stock {

/// Null if it is not listed. The search has no branch on the place, which no processor could predict.
inline auto* find_place(auto& counts, Place place) {
  auto* at = counts.data();
  for (std::size_t left = counts.size(); left > 1; left -= left / 2)
    at += static_cast<std::size_t>(at[left / 2].place <= place) * (left / 2);
  return !counts.empty() && at->place == place ? at : nullptr;
}

inline bool is_blacklisted(const Node& node, const App& app) {
  return !app.blacklist.empty() &&
         (std::binary_search(app.blacklist.begin(), app.blacklist.end(), node.name) ||
          std::binary_search(app.blacklist.begin(), app.blacklist.end(), node.rack));
}

/// Hadoop goes through an ask's reservations in this order, and of equals the oldest first.
inline std::size_t bucket_of(const Ask& ask, const Node& node) { return node.hash & (ask.buckets - 1); }

}  // namespace capsched::stock
