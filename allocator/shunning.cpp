#include "allocator/shunning.hpp"

#include <set>
#include <string>
#include <utility>

namespace capsched::alloc {
namespace {

void keep_listed(std::set<std::string>& names, const App& app) {
  std::erase_if(names, [&](const std::string& name) { return !app.blacklist.contains(name); });
}

std::set<std::string> on_every_blacklist(const Books& books, const Partition& partition) {
  std::set<std::string> names;
  for (const auto& [id, app] : books.apps) {
    for (const auto& lane : app->lanes) {
      if (lane->partition != &partition || lane->seat.mask == 0) continue;
      if (names.empty()) names = app->blacklist;
      keep_listed(names, *app);
      if (names.empty()) return names;
    }
  }
  return names;
}

}  // namespace

SizeMask classes_off_shunned_nodes(const Partition& partition) {
  SizeMask open = 0;
  partition.emptiest.find(kAnySize, [&](const auto& node) {
    if ((node.mask & ~open) != 0 && !is_shunned(*node.item)) open |= node.mask;
    return open == partition.emptiest.mask();
  });
  return open;
}

void follow_blacklist(const AppLane& lane) {
  Partition& partition = *lane.partition;
  if (lane.seat.mask != 0) keep_listed(partition.shunned, *lane.app);
  partition.shunned_stale = true;
}

void find_shunned(Books& books) {
  for (const auto& partition : books.partitions) {
    const QueueLane* root = partition->root();
    const bool failed = root != nullptr && (root->seat.mask & partition->emptiest.mask()) != 0;
    if (failed && std::exchange(partition->shunned_stale, false))
      partition->shunned = on_every_blacklist(books, *partition);
  }
}

}  // namespace capsched::alloc
