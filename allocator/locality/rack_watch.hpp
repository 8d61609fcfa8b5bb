// Brings back the asks that wait for their preferred nodes, when room is freed on a node or rack that they
// watch.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "allocator/index/search.hpp"
#include "allocator/locality/delay_scheduling.hpp"

namespace capsched::alloc {

class RackWatch {
 public:
  RackWatch(const SchedulerState& state, const DelayScheduling& delays, DemandIndex& demand)
      : state_(state), delays_(delays), demand_(demand) {}

  /// An ask watches from when it is first parked until it has other preferences, or nothing pending.
  [[gnu::noinline]] void watch(const Ask& ask, bool watching) {
    if (watching_.of(ask) == watching) return;
    watching_[ask] = watching;
    for (const std::string& place : places_to_watch(*ask.preferences())) {
      std::map<std::uint64_t, const Ask*>& asks = by_place_[place];
      if (watching) {
        asks[ask.serial] = &ask;
      } else {
        asks.erase(ask.serial);
      }
      if (asks.empty()) by_place_.erase(place);
    }
  }

  void follow(const Node& node) {
    if (node.fitting() != 0 && !delays_.delayed(*node.partition).empty())
      freed_[*node.partition].push_back(node.id);
  }

  /// Whether a node has ever been freed while an ask was delayed.
  [[nodiscard]] bool is_in_use() const { return !freed_.unused(); }

  /// Call it before each search, once all else that could compete is back. It brings back at least the first
  /// delayed ask that could start on each freed node.
  [[gnu::noinline]] void wake(const Partition& partition) {
    std::vector<NodeId>& freed = freed_[partition];
    if (freed.empty()) return;
    std::ranges::sort(freed);
    freed.erase(std::unique(freed.begin(), freed.end()), freed.end());
    show_nodes(partition, freed.size() <= kMostFreed);
  }

  void audit(Audit& audit) const {
    std::size_t unlisted = 0;
    for (const auto& [place, asks] : by_place_) unlisted -= asks.size();
    audit.asks([&](const Ask& ask) {
      if (watching_.of(ask)) unlisted += places_to_watch(*ask.preferences()).size();
      if (ask.pending() > 0 && ask.index->parked_in == &delays_.delayed(ask.partition()))
        audit.expect(watching_.of(ask), "its watch on racks");
    });
    audit.expect(unlisted == 0, "the list of asks by rack");
  }

 private:
  // Those that are delayed, and whose class fits on the node.
  void for_watchers(const Node& node, const auto& visit) const {
    const WaitList& delayed = delays_.delayed(*node.partition);
    for (const auto watchers :
         {by_place_.find(node.name), by_place_.find(node.rack), by_place_.find(kAnyRack)}) {
      if (watchers == by_place_.end()) continue;
      for (const auto& [serial, ask] : watchers->second) {
        if (ask->index->parked_in == &delayed && (node.fitting() & ask->size_class()) != 0) visit(*ask);
      }
    }
  }

  // Most often the first takes the room, and the others would only have to be parked again.
  bool wake_first(const Node& node) {
    const auto could_start = [&](const Ask& ask) {
      return delays_.may_take(ask, node) && ask.app->runnable() && has_room(state_, node, ask.size) &&
             !is_blacklisted(node, *ask.app) && !queue_refusal(ask, 1) && !headroom_refusal(ask, 1) &&
             !over_user_limit(state_, ask.user());
    };
    const Ask* first = nullptr;
    for_watchers(node, [&](const Ask& ask) {
      if ((first == nullptr || comes_before(&ask, first)) && could_start(ask)) first = &ask;
    });
    if (first != nullptr) demand_.unpark(*first);
    return first != nullptr;
  }

  void show_nodes(const Partition& partition, bool one_by_one) {
    std::erase_if(freed_[partition], [&](NodeId id) {
      const Node* node = state_.find(id);
      if (node == nullptr || node->partition != &partition || node->fitting() == 0) return true;
      if (one_by_one && wake_first(*node)) return false;
      for_watchers(*node, [&](const Ask& ask) {
        if (delays_.may_take(ask, *node)) demand_.unpark(ask);
      });
      return true;
    });
  }

  static constexpr const char* kAnyRack = "*";
  // Each costs every search a look at its watchers. For more, bringing all back at once is cheaper.
  static constexpr std::size_t kMostFreed = 4;

  // An ask that may go anywhere waits for room only if the nodes that have it are in racks that it rules out.
  // Of such a rack only the nodes that it names will do, so it watches those.
  static std::set<std::string> places_to_watch(const Preferences& prefer) {
    std::set<std::string> places;
    bool rules_out = false;
    for (const auto& [rack, wanted] : prefer.racks) {
      if (wanted.relax || rack == kAnyRack) places.insert(rack);
      rules_out |= !wanted.relax;
    }
    if (!rules_out) return places;
    for (const auto& [node, count] : prefer.nodes) places.insert(node);
    if (prefer.relax) places.emplace(kAnyRack);
    return places;
  }

  const SchedulerState& state_;
  const DelayScheduling& delays_;
  DemandIndex& demand_;
  std::map<std::string, std::map<std::uint64_t, const Ask*>> by_place_;  // and then by serial
  SideTable<Ask, bool> watching_;
  SideTable<Partition, std::vector<NodeId>> freed_;  // nodes that the delayed asks have yet to be shown
};

}  // namespace capsched::alloc
