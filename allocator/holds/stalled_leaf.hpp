// Ends a deadlock between a gang and the AMs of another user.
//
// The waiting gang keeps its user active, which lowers the others' share. If a user's AMs alone pass that,
// its applications get no container, so the AMs never end and the gang may never fit.
#pragma once

#include <algorithm>

#include "allocator/index/search.hpp"

namespace capsched::alloc {

/// The first ask of a user over the limit that could start but for its share, if only AMs run in the gang's
/// leaf.
inline Turn turn_past_share(const SchedulerState& state, const Ask& gang) {
  const PartitionQueue& leaf = gang.leaf();
  if (leaf.terms.minimum_percent >= 100 || leaf.blocked->users.empty()) return {};
  Turn first;
  for (const PartitionUser* user : leaf.users) {
    for (const App* app : user->user->apps) {
      for (const auto& [key, ask] : app->asks) {
        if (ask.is_am()) continue;
        if (ask.allocated() > 0) return {};
        if (ask.gang || ask.pending() == 0 || &ask.user() != user || !user->is_blocked() ||
            !app->runnable() || ask.is_backing_off() ||
            (first.ask != nullptr && comes_before(first.ask, &ask)) || queue_without_access(ask) != nullptr ||
            passes_user_ceiling(state, ask, 0) || !queues_allow(state, ask))
          continue;
        const auto is_allowed = [&ask = ask](const Node& node) { return is_usable(node, ask); };
        if (const Node* node = choose_node(state, ask, ask.partition(), is_allowed)) first = {&ask, node};
      }
    }
  }
  return first;
}

}  // namespace capsched::alloc
