// Keeps the search away from nodes that every competing application has blacklisted.
//
// Such nodes stay idle, so their room would otherwise have each decision try every ask. A label's names may
// be too few but never too many: they shrink at once, and grow only after a search has failed.
#pragma once

#include <set>
#include <string>
#include <utility>

#include "allocator/state/node_fit.hpp"

namespace capsched::alloc {

/// All its data lies in the partitions.
class CommonBlacklist {
 public:
  static bool lists(const Node& node) { return is_listed(node, node.partition->blacklisted_by_all->names); }
  /// The classes that fit on a node that some competing application may use.
  static SizeMask open_classes(const Partition& partition) {
    return partition.blacklisted_by_all->names.empty() ? partition.open_nodes().mask()
                                                       : classes_elsewhere(partition);
  }

  /// Call it when the application begins or ceases to compete, or its blacklist changes.
  static void follow(const PartitionApp& app) {
    CommonNames& common = app.partition->blacklisted_by_all.edit();
    if (app.index->entry.mask != 0) keep_listed(common.names, *app.app);
    common.stale = true;
  }

  /// Call it when no ask has a turn.
  static void rebuild(const SchedulerState& state) {
    for (const auto& partition : state.partitions()) {
      CommonNames& common = partition->blacklisted_by_all.edit();
      if (partition->fitting_and_wanted() != 0 && std::exchange(common.stale, false))
        common.names = on_every_blacklist(state, *partition);
    }
  }

 private:
  [[gnu::noinline]] static SizeMask classes_elsewhere(const Partition& partition) {
    SizeMask open = 0;
    partition.open_nodes().find(kAnySize, [&](const auto& node) {
      if ((node.mask & ~open) != 0 && !lists(*node.item)) open |= node.mask;
      return open == partition.open_nodes().mask();
    });
    return open;
  }

  static void keep_listed(std::set<std::string>& names, const App& app) {
    std::erase_if(names, [&](const std::string& name) { return !app.blacklist.contains(name); });
  }

  [[gnu::noinline]] static std::set<std::string> on_every_blacklist(const SchedulerState& state,
                                                                    const Partition& partition) {
    std::set<std::string> names;
    for (const auto& [id, app] : state.apps()) {
      for (const auto& part : app.partitions) {
        if (part->partition != &partition || part->index->entry.mask == 0) continue;
        if (names.empty()) names = app.blacklist;
        keep_listed(names, app);
        if (names.empty()) return names;
      }
    }
    return names;
  }
};

}  // namespace capsched::alloc
