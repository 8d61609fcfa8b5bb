// Whether a container may go on a node.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <set>
#include <string>

#include "allocator/base/saturating.hpp"
#include "allocator/state/scheduler_state.hpp"

namespace capsched::alloc {

/// What is claimed, held or still stopping.
[[gnu::noinline]] inline Amount kept_on(const Node& node, std::size_t type) {
  const auto part = [&](const auto& amounts) { return amounts ? (*amounts)[type] : 0; };
  return part(node.reserved->claimed) + part(node.reserved->held) + part(node.reserved->stopping);
}

/// What is neither that nor used. It can be negative.
inline Amount free_on(const Node& node, std::size_t type) {
  return node.capacity[type] - node.used()[type] - (node.reserved->any ? kept_on(node, type) : 0);
}

/// Whether the node has that much free, whatever its label and state.
inline bool has_room(const SchedulerState& state, const Node& node, const Amounts& size) {
  bool fits = true;
  for_types(state.counted(), [&](std::size_t type) { fits &= size[type] <= free_on(node, type); });
  return fits;
}

/// In the resources that the calculator counts.
inline bool fits_within(const SchedulerState& state, const Amounts& size, const Amounts& room) {
  bool fits = true;
  for_types(state.counted(), [&](std::size_t type) { fits &= size[type] <= room[type]; });
  return fits;
}

/// By its name or its rack.
[[gnu::noinline]] inline bool is_listed(const Node& node, const std::set<std::string>& names) {
  return names.contains(node.name) || names.contains(node.rack);
}
inline bool is_blacklisted(const Node& node, const App& app) {
  return !app.blacklist.empty() && is_listed(node, app.blacklist);
}

/// Whether it takes containers, and is not reserved.
inline bool is_open(const Node& node) { return takes_containers(node.state) && !node.is_reserved(); }

/// Which counts a container on the node would meet; nothing if `relax` rules the node out.
[[gnu::noinline]] inline std::optional<Locality> match_of(const Preferences& prefer, const Node& node) {
  const auto rack = prefer.racks.find(node.rack);
  if (rack == prefer.racks.end() || rack->second.count <= 0)
    return prefer.relax ? std::optional(Locality::kAnywhere) : std::nullopt;
  const auto named = prefer.nodes.find(node.name);
  if (named != prefer.nodes.end() && named->second > 0) return Locality::kNode;
  return rack->second.relax ? std::optional(Locality::kRack) : std::nullopt;
}

/// Whether the node has the ask's label and is open, and no blacklist or preference rules it out.
inline bool is_usable(const Node& node, const Ask& ask) {
  return node.partition == &ask.partition() && is_open(node) && !is_blacklisted(node, *ask.app) &&
         (ask.preferences() == nullptr || match_of(*ask.preferences(), node));
}

/// How many containers a node could take that has room for one. The result is small enough to add up.
inline std::int64_t copies_that_fit(const SchedulerState& state, const Node& node, const Amounts& size) {
  std::int64_t count = std::numeric_limits<std::uint32_t>::max();
  for (std::size_t type = 0; type < state.counted(); ++type) {
    if (size[type] > 0) count = std::min(count, free_on(node, type) / size[type]);
  }
  return count;
}

/// The same for an ask, on any node.
inline std::int64_t containers_that_fit(const SchedulerState& state, const Node& node, const Ask& ask) {
  return is_usable(node, ask) && has_room(state, node, ask.size) ? copies_that_fit(state, node, ask.size) : 0;
}

/// Whether those are at least `count`, which is above 0.
inline bool has_room_for(const SchedulerState& state, const Node& node, const Ask& ask, std::int64_t count) {
  const auto is_enough = [&](std::size_t type) {
    return times(ask.size[type], count) <= free_on(node, type);
  };
  return state.all_counted(is_enough) && is_usable(node, ask);
}

}  // namespace capsched::alloc
