// The room that is held for gangs: on nodes, under their queues' limits and under their users'.
//
// A large container that reservations have failed is held for in the same way, as a gang of one.
#pragma once

#include <algorithm>
#include <list>
#include <map>
#include <optional>
#include <vector>

#include "allocator/holds/clearing.hpp"
#include "allocator/state/guarantees.hpp"
#include "allocator/state/reserved_room.hpp"

namespace capsched::alloc {

struct Hold {
  const Ask* ask = nullptr;
  std::int64_t containers = 0;  ///< that it is for; `nodes` has fewer once a node has left
  NodeList nodes;
  std::vector<AppId> awaited;
  Millis since = 0;
  Millis expected = 0;  ///< when it should be clear
  Millis until = 0;
  double lack = 0;  ///< when it was last planned; see Holds::lack_of()
  bool is_lifted = false;
  bool is_firm = false;  ///< preemption does not claim its room
};

class Holds {
 public:
  Holds(const SchedulerState& state, const GangPlanner& planner, ReservedRoom& room)
      : state_(state), planner_(planner), room_(room) {}

  /// The oldest first.
  [[nodiscard]] const std::list<Hold>& all() const { return holds_; }
  [[nodiscard]] const Hold* find(const Ask& ask) const {
    const auto found = *ask.held > 0 ? std::ranges::find(holds_, &ask, &Hold::ask) : holds_.end();
    return found == holds_.end() ? nullptr : &*found;
  }

  /// A held gang may have become able to start, or its room able to take others.
  void follow_change() { has_changed_ = true; }
  /// When to look at that; kUnlimited for never. A look takes time for all nodes, so they are spaced out.
  [[nodiscard]] Millis next_look() const {
    return has_changed_ && !holds_.empty() ? std::max(next_look_, state_.now()) : kUnlimited;
  }
  void end_look() {
    // The end of a back-off is no news.
    has_changed_ = std::ranges::any_of(holds_, [](const Hold& hold) { return hold.ask->is_backing_off(); });
    next_look_ = after(state_.now(), std::max<Millis>(state_.settings().patience / kLooksPerThreshold, 1));
  }

  /// Holds that room for the gang, in place of what it had.
  void hold(const Ask& ask, Clearing clearing, Millis until, bool is_firm) {
    const auto place = std::ranges::find(holds_, &ask, &Hold::ask);
    const Millis since = place != holds_.end() ? place->since : state_.now();
    Hold& hold =
        *holds_.insert(place, {&ask, ask.batch(), std::move(clearing.nodes), std::move(clearing.awaited),
                               since, after(state_.now(), clearing.wait), until, 0, true, is_firm});
    if (place != holds_.end()) erase(place);
    count_headroom(hold, 1);
    set_lifted(hold, false);
    hold.lack = lack_of(hold);
    follow_change();
    room_.announce();
  }

  /// Returns whether the ask had a hold.
  bool cancel(const Ask& ask) {
    const auto found = std::ranges::find(holds_, &ask, &Hold::ask);
    if (found == holds_.end()) return false;
    erase(found);
    room_.announce();
    return true;
  }

  /// The holds on the node keep their other nodes, and are due to be planned anew.
  void leave(const Node& node) {
    if (!node.reserved->held) return;
    for (Hold& hold : holds_) {
      const auto count = static_cast<Amount>(std::erase(hold.nodes, &node));
      if (count == 0) continue;
      room_.hold(node, hold.ask->size, -count, true);
      make_due(hold);
    }
    room_.announce();
  }

  /// Call it with -1 before the application leaves its queue, and with 1 once it is in one again.
  void count_in_queue(const App& app, Amount sign) {
    for (Hold& hold : holds_) {
      if (hold.ask->app == &app) count_headroom(hold, sign);
    }
  }

  /// Opens its room on the nodes, or holds it again. The indexes follow once ReservedRoom announces it.
  void set_lifted(const Ask& ask, bool lifted) {
    const auto found = std::ranges::find(holds_, &ask, &Hold::ask);
    if (found != holds_.end()) set_lifted(*found, lifted);
  }

  /// Lifts those that pass the test. Returns whether there were any.
  bool lift_if(const auto& test) {
    bool any = false;
    for (Hold& hold : holds_) {
      if (hold.is_lifted || !test(hold)) continue;
      set_lifted(hold, true);
      any = true;
    }
    return any;
  }

  void restore_all() {
    for (Hold& hold : holds_) set_lifted(hold, false);
  }

  /// How far the hold is from clear, in containers: on its nodes, and under the limits. It falls as it
  /// drains.
  [[nodiscard]] double lack_of(const Hold& hold) const {
    const Ask& ask = *hold.ask;
    double lack = 0;
    const auto add = [&](const auto& excess) {
      for (std::size_t type = 0; type < state_.counted(); ++type) {
        if (ask.size[type] > 0 && excess(type) > 0)
          lack += static_cast<double>(excess(type)) / static_cast<double>(ask.size[type]);
      }
    };
    for (const Node* node : hold.nodes) add([&](std::size_t type) { return -free_on(*node, type); });
    if (limits_could_allow(state_, ask)) return lack;
    const std::optional<QueueRefusal> refusal = queue_refusal(ask, ask.batch());
    add([&](std::size_t type) { return (refusal ? refusal->queue->used() : ask.user().used())[type]; });
    return lack;
  }

  /// kHoldingRoom, if the ask has a hold and is a gang.
  [[nodiscard]] std::optional<Wait> explain_own(const Ask& ask) const {
    const Hold* hold = find(ask);
    if (hold == nullptr || !ask.gang) return std::nullopt;
    std::map<const Node*, std::int64_t> counts;
    for (const Node* node : hold->nodes) ++counts[node];
    const Topology& topology = planner_.topology();
    std::size_t domain = counts.empty() ? 0 : topology.domain_of(*hold->nodes.front());
    Wait wait{.cause = WaitCause::kHoldingRoom, .needed = hold->containers, .limit = std::ssize(counts)};
    for (const auto& [node, count] : counts) {
      while (!topology.lies_in(*node, domain)) domain = topology[domain].parent;
      std::int64_t fits = count;
      for (std::size_t type = 0; type < state_.counted(); ++type) {
        if (ask.size[type] > 0)
          fits = std::min(fits, (free_on(*node, type) + ask.size[type] * count) / ask.size[type]);
      }
      wait.used += std::max<std::int64_t>(fits, 0);
    }
    wait.domain = topology[domain].path;
    return wait;
  }

  /// kHeldForGang, if a container of the ask, which the nodes refuse, would fit in room that is held on one.
  [[nodiscard]] std::optional<Wait> explain_nodes(const Ask& ask) const {
    return held_by(ask, [&](const Hold& hold) {
      return std::ranges::any_of(hold.nodes, [&](const Node* node) { return fits_in_held_room(*node, ask); });
    });
  }

  /// The same, if a hold keeps room under the limit of that queue or, if it is null, of the ask's user.
  [[nodiscard]] std::optional<Wait> explain_limit(const Ask& ask, const PartitionQueue* queue) const {
    return held_by(ask, [&](const Hold& hold) {
      return queue != nullptr ? hold.ask->leaf().lies_in(*queue) : &hold.ask->user() == &ask.user();
    });
  }

  /// Whether the ask may use the node, and would fit were nothing held there.
  [[nodiscard]] bool fits_in_held_room(const Node& node, const Ask& ask) const {
    return state_.all_counted([&](std::size_t type) {
      return ask.size[type] <= free_on(node, type) + (*node.reserved->held)[type];
    }) && is_usable(node, ask);
  }

  /// Returns what the holds keep under the queues' limits.
  [[nodiscard]] std::map<const PartitionQueue*, QueueReserve> audit(Audit& audit) const {
    std::map<const PartitionQueue*, QueueReserve> headroom;
    std::map<const Node*, Amounts> on_nodes;
    std::map<const PartitionUser*, QueueReserve> of_users;
    for (const Hold& hold : holds_) {
      const Ask& ask = *hold.ask;
      audit.expect(ask.counts->count > 0 && *ask.held == hold.containers && !hold.is_lifted, "a hold's gang");
      for (const Node* node : hold.nodes) {
        audit.expect(node->partition == &ask.partition() && is_open(*node), "a node of a hold");
        on_nodes.try_emplace(node, state_.types()).first->second.add(ask.size);
      }
      for (const PartitionQueue* queue = &ask.leaf(); queue != nullptr; queue = queue->parent)
        headroom[queue].add(ask.size, hold.containers);
      of_users[&ask.user()].add(ask.size, hold.containers);
    }
    audit.nodes([&](const Node& node) {
      const Amounts* held = node.reserved->held.get();
      audit.expect((held != nullptr ? *held : Amounts()) == on_nodes[&node], "the room that is held on it");
    });
    audit.queues([&](const PartitionQueue& leaf) {
      audit.expect(*leaf.held == headroom[&leaf], "the room that is held under it");
      for (const PartitionUser* user : leaf.users) {
        const auto is_its = [&](const Hold& hold) { return &hold.ask->user() == user; };
        audit.expect(user->held->room == of_users[user] &&
                         std::ssize(user->held->sizes) == std::ranges::count_if(holds_, is_its),
                     "the room that is held for a user");
      }
    });
    return headroom;
  }

 private:
  static constexpr Millis kLooksPerThreshold = 5;

  void make_due(Hold& hold) const {
    hold.until = state_.now();
    hold.lack = std::numeric_limits<double>::infinity();
  }

  void count_headroom(const Hold& hold, Amount sign) {
    room_.hold_under_limits(*hold.ask, sign * hold.containers);
  }

  void set_lifted(Hold& hold, bool lifted, bool for_good = false) {
    if (std::exchange(hold.is_lifted, lifted) == lifted) return;
    for (const Node* node : hold.nodes) room_.hold(*node, hold.ask->size, lifted ? -1 : 1, for_good);
  }

  void erase(std::list<Hold>::iterator hold) {
    set_lifted(*hold, false);
    set_lifted(*hold, true, true);
    count_headroom(*hold, -1);
    holds_.erase(hold);
  }

  std::optional<Wait> held_by(const Ask& ask, const auto& is_in_the_way) const {
    std::optional<Wait> wait;
    for (const Hold& hold : holds_) {
      if (!is_in_the_way(hold)) continue;
      if (hold.ask == &ask)
        return Wait{.cause = WaitCause::kClearingNodes,
                    .needed = ask.size[kMemory],
                    .used = 1,
                    .limit = ask.size[kMemory]};
      if (!wait) wait = {.cause = WaitCause::kHeldForGang, .queue = hold.ask->leaf().id()};
      if (wait->apps.size() < kMostAppsNamed) wait->apps.push_back(hold.ask->app->id);
    }
    return wait;
  }

  const SchedulerState& state_;
  const GangPlanner& planner_;
  ReservedRoom& room_;
  std::list<Hold> holds_;
  bool has_changed_ = false;
  Millis next_look_ = std::numeric_limits<Millis>::min();
};

}  // namespace capsched::alloc
