#include "allocator/rack_watch.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>

#include "allocator/demand_index.hpp"
#include "allocator/node_index.hpp"
#include "allocator/obstruction.hpp"
#include "allocator/preferences.hpp"
#include "allocator/rules.hpp"
#include "allocator/search.hpp"

namespace capsched::alloc {
namespace {

constexpr const char* kAnyRack = "*";
// Each costs every search a look at its watchers. For more, bringing all back at once is cheaper.
constexpr std::size_t kMostFreed = 4;

// Those that are delayed, and whose class fits on the node.
template <class Visit>
void for_watchers(const Books& books, const Node& node, const Visit& visit) {
  for (const auto watchers : {books.asks_by_rack.find(node.rack), books.asks_by_rack.find(kAnyRack)}) {
    if (watchers == books.asks_by_rack.end()) continue;
    for (const auto& [serial, ask] : watchers->second) {
      if (ask->parked_in == &node.partition->delayed && (node.among_emptiest.mask & ask->size_class) != 0)
        visit(*ask);
    }
  }
}

void wake_all(Books& books, const Node& node) {
  for_watchers(books, node, [&](Ask& ask) {
    if (delay_has_passed(books, ask, node)) unpark(ask);
  });
}

bool could_start(Books& books, const Ask& ask, const Node& node) {
  return delay_has_passed(books, ask, node) && ask.app->runnable && has_room(books, node, ask.size) &&
         !is_blacklisted(node, *ask.app) && !queue_refusal(ask, 1) && !kept_refusal(ask, 1) &&
         !over_user_limit(books, *ask.lane->user);
}

// Most often the first takes the room, and the others would only have to be parked again.
bool wake_first(Books& books, const Node& node) {
  Ask* first = nullptr;
  for_watchers(books, node, [&](Ask& ask) {
    if ((first == nullptr || comes_before(&ask, first)) && could_start(books, ask, node)) first = &ask;
  });
  if (first != nullptr) unpark(*first);
  return first != nullptr;
}

}  // namespace

// An ask that may go anywhere waits for room only if the nodes that have it are in racks that it rules out.
std::vector<std::string> racks_to_watch(const Preferences& prefer) {
  std::vector<std::string> racks;
  bool rules_out = false;
  for (const auto& [rack, wanted] : prefer.racks) {
    if (rack != kAnyRack) racks.push_back(rack);
    rules_out |= !wanted.relax;
  }
  if ((prefer.relax && rules_out) || prefer.racks.contains(kAnyRack)) racks.emplace_back(kAnyRack);
  return racks;
}

void watch_racks(Books& books, Ask& ask, bool watching) {
  for (const std::string& rack : racks_to_watch(ask.preferred->left)) {
    std::map<std::uint64_t, Ask*>& asks = books.asks_by_rack[rack];
    if (watching) {
      asks[ask.serial] = &ask;
    } else {
      asks.erase(ask.serial);
    }
    if (asks.empty()) books.asks_by_rack.erase(rack);
  }
}

void wake_for_freed_nodes(Books& books, Partition& partition) {
  std::vector<NodeId>& freed = partition.freed;
  std::ranges::sort(freed);
  freed.erase(std::unique(freed.begin(), freed.end()), freed.end());
  const auto show_nodes = [&](bool one_by_one) {
    std::erase_if(freed, [&](NodeId id) {
      const Node* node = books.find(id);
      if (node == nullptr || node->partition != &partition || node->among_emptiest.mask == 0) return true;
      if (one_by_one && wake_first(books, *node)) return false;
      wake_all(books, *node);
      return true;
    });
  };
  show_nodes(freed.size() <= kMostFreed);
  // The first may not get its turn then.
  if (may_be_obstructed(partition)) show_nodes(false);
}

}  // namespace capsched::alloc
