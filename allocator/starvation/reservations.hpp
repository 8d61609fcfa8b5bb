// Nodes that are reserved for a starved ask. Such a node takes nothing else, and the ask's queues keep as
// much headroom.
//
// A reservation lapses if no container ends on its node for a while: what runs there may be waiting for the
// very containers that are kept out. The ask then rests as long, and its next reservation lasts twice as
// long.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "allocator/index/search.hpp"
#include "allocator/state/reserved_room.hpp"
#include "allocator/state/waits.hpp"

namespace capsched::alloc {

class Reservations {
 public:
  Reservations(const SchedulerState& state, ReservedRoom& room) : state_(state), room_(room) {}

  /// A review has found these asks overtaken. The first that was so already, and that can use more nodes,
  /// gets them.
  void reserve_for_first(const AskList& overtaken) {
    bool done = false;
    for (const Ask* ask : overtaken) {
      Starved& starved = asks_[*ask];
      if (std::exchange(ask->starvation.edit().overtaken, true)) {
        done = done || reserve_nodes_for(*ask);
      } else {
        starved.width = 1;
      }
    }
  }

  /// Whether anything could come of finding the ask overtaken now.
  [[nodiscard]] bool has_use_for(const Ask& ask) const {
    return !ask.starvation->overtaken || nodes_wanted(ask) > 0;
  }

  /// Whether the ask has twice found no node to reserve, or one that did not clear.
  [[nodiscard]] bool have_failed(const Ask& ask) const { return asks_.of(ask).lapses >= 2; }

  /// The ask has had an ordinary turn.
  static void follow_turn(const Ask& ask) { ask.starvation.edit().overtaken = false; }

  void follow_pending(const Ask& ask) {
    if (ask.starvation->has_reserved || ask.pending() == 0) [[unlikely]]
      cancel_spare(ask);
  }

  /// A container has ended there.
  void follow_end(const Node& node) {
    if (node.is_reserved() || is_suspended_) [[unlikely]]
      check_later(node);
  }

  /// Does nothing if the node is not reserved here.
  void cancel(const Node& node) {
    const Ask* ask = ask_of(node);
    if (ask == nullptr) return;
    std::erase(asks_[*ask].nodes, &node);
    timers_.place(node, nodes_[node].timer, {});
    nodes_.erase(node);
    to_check_.erase(node.id);
    room_.release(node);
    room_.reserve_headroom(*ask, -1);
  }

  /// Cancels the ask's newest until at most `most` are left.
  void cancel(const Ask& ask, std::int64_t most = 0) {
    const NodeList& nodes = asks_.of(ask).nodes;
    while (std::ssize(nodes) > most) cancel(*nodes.back());
  }

  /// Whether next_fulfilled() has anything to do.
  [[nodiscard]] bool any_due() const {
    return !to_check_.empty() || timers_.first_up_to(ordinal(state_.now())) != nullptr;
  }

  /// Ends the first reservation that has room for its ask, and returns it if the ask may start. With none
  /// left, it ends those that have lapsed.
  [[gnu::noinline]] Turn next_fulfilled() {
    for (auto next = to_check_.begin(); next != to_check_.end();) {
      const Node& node = *state_.find(*next++);
      const Ask& ask = *ask_of(node);
      if (!has_room(state_, node, ask.size)) {
        to_check_.erase(node.id);
        renew(node);
      } else if (!queue_refusal(ask, 1)) {
        cancel(node);
        if (!may_start_on(node, ask)) continue;
        ++asks_[ask].width;
        return {&ask, &node};
      }
    }
    while (const Node* node = timers_.first_up_to(ordinal(state_.now()))) {
      const Ask& ask = *ask_of(*node);
      Starved& starved = asks_[ask];
      starved.lapsed.insert(node->id);
      ask.starvation.edit().overtaken = false;
      if (starved.rest_until <= state_.now()) rest(starved);
      cancel(*node);
    }
    return {};
  }

  /// Preemption sees the nodes as if none were reserved. Returns those that were.
  [[nodiscard]] NodeList suspend() {
    is_suspended_ = true;
    const auto nodes = timers_.collect();
    for (const Node* node : nodes) room_.suspend(*node);
    return {nodes.begin(), nodes.end()};
  }

  /// Reserves them again, except for those that are claimed or held by now.
  void resume(const NodeList& suspended) {
    for (const Node* node : suspended) {
      if (is_spoken_for(*node)) cancel(*node);
      if (ask_of(*node) != nullptr) room_.reserve(*node);
    }
    is_suspended_ = false;
  }

  /// The reserved nodes, by the time when they lapse.
  [[nodiscard]] const Ranking<Node>& timers() const { return timers_; }

  /// kClearingNodes, if nodes are reserved for the ask and none has room yet.
  [[nodiscard]] std::optional<Wait> explain_own(const Ask& ask) const {
    if (!ask.starvation->has_reserved) return std::nullopt;
    const NodeList& nodes = asks_.of(ask).nodes;
    if (nodes.empty()) return std::nullopt;
    Amounts most(state_.types());
    for (const Node* node : nodes) {
      if (has_room(state_, *node, ask.size)) return std::nullopt;
      for (std::size_t type = 0; type < most.size(); ++type)
        most[type] = std::max(most[type], free_on(*node, type));
    }
    Wait wait = shortage(state_, ask, WaitCause::kClearingNodes, most);
    wait.used = std::ssize(nodes);
    return wait;
  }

  /// kNodesHeld, if nodes that are reserved for others have room for it.
  [[nodiscard]] std::optional<Wait> explain_others(const Ask& ask) const {
    Wait wait{.cause = WaitCause::kNodesHeld};
    for (const Node* node : timers_.collect()) {
      if (node->partition != &ask.partition() || ask_of(*node) == &ask || !has_room(state_, *node, ask.size))
        continue;
      ++wait.used;
      const AppId app = ask_of(*node)->app->id;
      if (wait.apps.size() < kMostAppsNamed && std::ranges::count(wait.apps, app) == 0)
        wait.apps.push_back(app);
    }
    return wait.used > 0 ? std::optional(wait) : std::nullopt;
  }

  /// Adds what the reservations keep under the queues' limits.
  void audit(Audit& audit, std::map<const PartitionQueue*, QueueReserve>& headroom) const {
    audit.check_ranking(timers_, "the list of reserved nodes");
    audit.asks([&](const Ask& ask) {
      audit.expect(std::ssize(asks_.of(ask).nodes) <= ask.pending(), "an ask's count of reserved nodes");
      for (const Node* node : asks_.of(ask).nodes) {
        audit.expect(ask_of(*node) == &ask && node->is_reserved() && node->partition == &ask.partition() &&
                         takes_containers(node->state),
                     "a reserved node");
        audit.check_entry(timers_, *node, nodes_.of(*node).timer, kAnySize);
        for (const PartitionQueue* queue = &ask.leaf(); queue != nullptr; queue = queue->parent)
          headroom[queue].add(ask.size, 1);
      }
    });
  }

 private:
  /// Of an ask that has been overtaken. It lasts while the ask has something pending.
  struct Starved {
    NodeList nodes;          // the oldest first
    std::int64_t width = 1;  // how many may be reserved; each reservation that works earns one more
    int lapses = 0;
    std::set<NodeId> lapsed;  // these are tried last
    Millis rest_until = std::numeric_limits<Millis>::min();
  };
  struct Reservation {
    const Ask* ask = nullptr;
    IndexEntry timer;
  };

  static bool is_spoken_for(const Node& node) { return node.reserved->claimed || node.reserved->held; }

  const Ask* ask_of(const Node& node) const { return nodes_.of(node).ask; }

  [[gnu::noinline]] void cancel_spare(const Ask& ask) {
    cancel(ask, ask.pending());
    if (ask.pending() > 0) return;
    asks_.erase(ask);
    ask.starvation.edit() = {};
  }

  [[gnu::noinline]] void check_later(const Node& node) {
    if (ask_of(node) != nullptr) to_check_.insert(node.id);
  }

  Millis lapse_time(const Starved& starved) const {
    return after(state_.now(), times(state_.settings().patience, kThresholdsPerLapse << starved.lapses));
  }

  std::int64_t nodes_wanted(const Ask& ask) const {
    const Starved& starved = asks_.of(ask);
    if (starved.rest_until > state_.now()) return 0;
    return std::min(ask.pending(), starved.width) - std::ssize(starved.nodes);
  }

  // Takes the nodes that are closest to fitting it. Returns false if the next ask should be tried.
  bool reserve_nodes_for(const Ask& ask) {
    Starved& starved = asks_[ask];
    const std::int64_t wanted = nodes_wanted(ask);
    if (wanted <= 0) return false;
    std::int64_t running = 0;
    std::int64_t reserved = 0;
    for (const auto& node : state_.nodes()) {
      if (!node || node->partition != &ask.partition() || !takes_containers(node->state)) continue;
      ++running;
      reserved += node->is_reserved() ? 1 : 0;
    }
    const std::int64_t allowed = std::min(wanted, std::max<std::int64_t>(1, running / kKeptOneIn) - reserved);
    if (allowed <= 0) return true;
    std::vector<std::tuple<bool, double, std::uint32_t, const Node*>> nodes;
    nodes.reserve(state_.nodes().size());
    for (const auto& node : state_.nodes()) {
      if (!node || is_spoken_for(*node) || !is_usable(*node, ask)) continue;
      nodes.emplace_back(starved.lapsed.contains(node->id), -part_free(*node, ask.size), node->name_rank(),
                         node.get());
    }
    std::int64_t taken = 0;
    std::make_heap(nodes.begin(), nodes.end(), std::greater{});
    for (; taken < allowed && !nodes.empty(); nodes.pop_back()) {
      std::pop_heap(nodes.begin(), nodes.end(), std::greater{});
      const Node& node = *std::get<const Node*>(nodes.back());
      if (!can_be_cleared(node, ask.size)) continue;
      reserve(node, ask);
      ++taken;
    }
    if (taken == 0) rest(starved);
    return taken > 0;
  }

  void reserve(const Node& node, const Ask& ask) {
    nodes_[node].ask = &ask;
    asks_[ask].nodes.push_back(&node);
    ask.starvation.edit().has_reserved = true;
    renew(node);
    if (has_room(state_, node, ask.size)) to_check_.insert(node.id);
    room_.reserve(node);
    room_.reserve_headroom(ask, 1);
  }

  void renew(const Node& node) {
    Reservation& reservation = nodes_[node];
    timers_.place(node, reservation.timer,
                  {{ordinal(lapse_time(asks_[*reservation.ask])), node.row}, kAnySize});
  }

  void rest(Starved& starved) {
    starved.rest_until = lapse_time(starved);
    starved.lapses = std::min(starved.lapses + 1, kMostLapses);
  }

  static constexpr int kMostLapses = 32;

  // The least part of the container, over the counted resources, that is free on the node.
  double part_free(const Node& node, const Amounts& size) const {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t type = 0; type < state_.counted(); ++type) {
      if (size[type] > 0)
        least = std::min(least, static_cast<double>(free_on(node, type)) / static_cast<double>(size[type]));
    }
    return least;
  }

  // AMs end after their applications' other containers, which a reserved node would keep waiting.
  bool can_be_cleared(const Node& node, const Amounts& size) const {
    Amounts room = node.capacity;
    node.usage->containers.for_each(state_.containers(), [&](Slot slot) {
      const Container& container = state_.containers()[slot];
      if (container.ask->is_am()) room.add(size_of(container), -1);
    });
    return fits_within(state_, size, room);
  }

  bool may_start_on(const Node& node, const Ask& ask) const {
    return queue_without_access(ask) == nullptr && ask.app->runnable() && !ask.is_backing_off() &&
           is_usable(node, ask) && state_.containers().has_room(1) && !over_user_limit(state_, ask.user());
  }

  const SchedulerState& state_;
  ReservedRoom& room_;
  SideTable<Ask, Starved> asks_;
  SideTable<Node, Reservation> nodes_;
  Ranking<Node> timers_;
  bool is_suspended_ = false;
  std::set<NodeId> to_check_;  // reserved nodes that have room, or where a container has ended
};

}  // namespace capsched::alloc
