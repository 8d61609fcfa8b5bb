#include "allocator/stock/waiting.hpp"

#include <algorithm>

#include "allocator/base/shortages.hpp"
#include "allocator/stock/state/places.hpp"
#include "allocator/stock/state/users.hpp"
#include "allocator/stock/walk/commit.hpp"

namespace capsched::stock {
namespace {

/// What the nodes of one label that are not reserved hold for an ask.
struct Room {
  std::optional<Locality> best;  ///< of those with room that it may take
  bool is_blacklisted = false;   ///< one with room is
  bool is_ruled_out = false;     ///< by `relax`
  Amounts most_free;
};

class Explainer {
 public:
  Explainer(State& state, const Trails& trails, const Ask& ask)
      : state_(state), calculator_(state.calculator()), trails_(trails), ask_(ask), app_(*ask.app) {}

  /// Where a lender has room, what keeps the ask from it says more than its own label does.
  Wait explain() {
    Wait wait = at_home(state_.on(*ask_.partition, *app_.leaf));
    wait.label = ask_.partition->label;
    const bool may_borrow = state_.has_lenders() && wait.label == kNoLabel && app_.spec.runnable &&
                            (ask_.key != kMasterKey || state_.settings().masters_borrow);
    for (const auto& lender : state_.partitions()) {
      if (!may_borrow || wait.cause == WaitCause::kNextDecision) break;
      if (lender->exclusive || !room_on(*lender).best) continue;
      if (const std::optional<Wait> there = on_lender(state_.on(*lender, *app_.leaf))) {
        wait = *there;
        wait.label = lender->label;
      }
    }
    return wait;
  }

 private:
  // What would still bind on an idle cluster comes first, then limits, then the nodes. A max that is the
  // whole label says less than the nodes do. A locality delay ends by itself, so it comes last.
  Wait at_home(PartitionQueue& leaf) {
    if (!app_.spec.runnable) return own(WaitCause::kNotRunnable);
    for (const PartitionQueue* queue = &leaf; queue != nullptr; queue = queue->parent) {
      if (!queue->accessible) return {.cause = WaitCause::kNoLabelAccess, .queue = queue->queue->id};
    }
    if (const std::optional<Wait> wait = by_node_sizes()) return own(*wait);
    // Its own reservations are room that it has been granted.
    const Amounts& own_reserved = reserved_by(state_, app_, leaf.partition->label);
    const std::optional<Wait> full = by_maximum(leaf, [](const PartitionQueue& queue, std::size_t type) {
      return queue.used[type] - queue.reserved[type];
    });
    if (full && full->limit < leaf.partition->total[full->resource]) return *full;
    if (const std::optional<Wait> wait =
            by_user_limit(WaitCause::kUserLimit, leaf, user_limit(state_, leaf, *app_.user)))
      return *wait;

    const Room room = room_on(*leaf.partition);
    if (!room.best) return own(by_nodes(room));
    if (full) return *full;
    if (!state_.containers().has_room(1)) {
      const auto running = static_cast<Amount>(state_.containers().size());
      return own({.cause = WaitCause::kContainerLimit, .needed = 1, .used = running, .limit = running});
    }
    const auto beside_own = [&](const PartitionQueue& queue, std::size_t type) {
      return queue.used[type] - own_reserved[type];
    };
    if (const std::optional<Wait> reserved = by_maximum(leaf, beside_own))
      return reserved_for_another(*leaf.partition->find(reserved->queue));
    if (const std::optional<Wait> wait = by_those_ahead(leaf, false)) return *wait;
    return own(by_locality_delay(*room.best));
  }

  std::optional<Wait> on_lender(PartitionQueue& leaf) {
    if (auto wait = by_user_limit(WaitCause::kBorrowingUserLimit, leaf,
                                  borrowing_user_limit(state_, leaf, *app_.user)))
      return wait;
    if (std::optional<Wait> wait = by_those_ahead(leaf, true))
      return wait->cause == WaitCause::kStalled ? wait : std::nullopt;
    return own(WaitCause::kNextDecision);
  }

  [[nodiscard]] Wait own(Wait wait) const {
    wait.queue = app_.leaf->id;
    return wait;
  }
  [[nodiscard]] Wait own(WaitCause cause) const { return own(Wait{.cause = cause}); }

  [[nodiscard]] std::optional<Wait> by_node_sizes() const {
    std::vector<Amounts> capacities;
    for (const auto& [capacity, nodes] : ask_.partition->usable) {
      if (fits(calculator_, ask_.size, capacities.emplace_back(calculator_.amounts(Resources(capacity)))))
        return std::nullopt;
    }
    return alloc::no_node_would_do(calculator_.counted(), ask_.size, capacities);
  }

  [[nodiscard]] std::optional<Wait> by_maximum(const PartitionQueue& leaf, const auto& used_by,
                                               const Ask* other = nullptr) const {
    const Amounts& size = (other != nullptr ? other : &ask_)->size;
    const auto full =
        alloc::binding_maximum(leaf, calculator_.counted(), size, leaf.partition->total, used_by);
    if (!full) return std::nullopt;
    const auto [queue, type] = *full;
    return Wait{.cause = WaitCause::kQueueMaximum,
                .queue = queue->queue->id,
                .resource = type,
                .needed = size[type],
                .used = used_by(*queue, type),
                .limit = queue->max[type]};
  }

  /// An ask with a reservation gets its container whatever the limit, so then it waits for nodes.
  [[nodiscard]] std::optional<Wait> by_user_limit(WaitCause cause, const PartitionQueue& leaf,
                                                  const Amounts& limit) const {
    const Amounts& used = used_by(state_, *app_.user, leaf.partition->label);
    if (!state_.less(limit, used) || std::ssize(ask_.reserved) >= ask_.pending) return std::nullopt;
    const std::size_t type = calculator_.exceeding_type(used, limit, state_.cluster_total());
    return own({.cause = cause,
                .resource = type,
                .needed = ask_.size[type],
                .used = used[type],
                .limit = limit[type]});
  }

  /// Nothing where `relax` rules the node out. Without it, Hadoop never counts a miss, so no delay ends.
  [[nodiscard]] std::optional<Locality> locality_of(const Node& node) const {
    if (!ask_.prefer) return Locality::kAnywhere;
    const PreferredPlaces& places = *ask_.prefer;
    if (const PlaceCount* rack = find_place(places.racks, node.rack); rack != nullptr && rack->count > 0) {
      const PlaceCount* named = find_place(places.nodes, node.name);
      if (named != nullptr && named->count > 0) return Locality::kNode;
      if (!rack->relax) return std::nullopt;
      if (places.relax || has_waited_for(Locality::kRack)) return Locality::kRack;
    }
    return places.relax ? std::optional(Locality::kAnywhere) : std::nullopt;
  }

  [[nodiscard]] bool has_waited_for(Locality locality) const {
    return !ask_.prefer || missed_opportunities(state_, ask_) >= delay_before(state_, ask_, locality);
  }

  [[nodiscard]] Room room_on(const Partition& partition) const {
    Room room{.most_free = state_.zero()};
    const auto settles_it = [&](const Node& node) {
      if (node.partition != &partition || (node.reserved && node.reserved->ask != &ask_)) return false;
      if (!fits(calculator_, ask_.size, node.free)) {
        for (std::size_t type = 0; type < calculator_.counted(); ++type)
          room.most_free[type] = std::max(room.most_free[type], node.free[type]);
        return false;
      }
      const std::optional<Locality> locality = locality_of(node);
      const bool is_listed = is_blacklisted(node, app_);
      room.is_blacklisted |= is_listed;
      room.is_ruled_out |= !is_listed && !locality;
      if (is_listed || !locality) return false;
      room.best = std::min(*locality, room.best.value_or(*locality));
      return has_waited_for(*locality);
    };
    static_cast<void>(state_.ring().any_awake(settles_it));
    return room;
  }

  [[nodiscard]] Wait by_nodes(const Room& room) const {
    if (room.is_ruled_out) {
      const auto would_do = [&](const auto& node) {
        return node && node->partition == ask_.partition && takes_containers(node->spec.state) &&
               locality_of(*node);
      };
      return {.cause = WaitCause::kPreferredNodesFull,
              .limit = std::ranges::count_if(state_.nodes(), would_do)};
    }
    if (room.is_blacklisted) return {.cause = WaitCause::kBlacklisted};
    if (!ask_.reserved.empty()) {
      const auto by_memory = [](const Node* node) { return node->free[kMemory]; };
      Wait wait = alloc::shortage(calculator_.counted(), ask_.size, WaitCause::kClearingNodes,
                                  std::ranges::max(ask_.reserved, {}, by_memory)->free);
      wait.used = std::ssize(ask_.reserved);
      return wait;
    }
    Amounts most_free = room.most_free;
    for (const Node* node : ask_.partition->reserved) {
      if (fits(calculator_, ask_.size, node->free))
        return {.cause = WaitCause::kNodesReserved, .ahead = node->reserved->ask->app->leaf->id};
      for (std::size_t type = 0; type < calculator_.counted(); ++type)
        most_free[type] = std::max(most_free[type], node->free[type]);
    }
    return alloc::shortage(calculator_.counted(), ask_.size, WaitCause::kNodesFull, most_free);
  }

  /// Only what is reserved in `full` takes it past its max. Names the leaf that has reserved the most memory.
  [[nodiscard]] Wait reserved_for_another(const PartitionQueue& full) const {
    const PartitionQueue* ahead = &full;
    const auto reserved_memory = [](const RankedQueue& child) { return child.queue->reserved[kMemory]; };
    while (!ahead->asking.empty()) ahead = std::ranges::max(ahead->asking, {}, reserved_memory).queue;
    return own({.cause = WaitCause::kNodesReserved, .ahead = ahead->queue->id});
  }

  /// What the last walk, if it is still current, met before it could come to this ask.
  [[nodiscard]] std::optional<Wait> by_those_ahead(const PartitionQueue& leaf, bool borrowing) const {
    const Trail* trail = trails_.last(*leaf.partition, borrowing);
    if (trail == nullptr) return std::nullopt;
    const auto with_reserved = [](const PartitionQueue& queue, std::size_t type) { return queue.used[type]; };
    const auto blocked_by = [&](const Ask& ask, const PartitionQueue& at, WaitCause cause) {
      Wait wait = by_maximum(at, with_reserved, &ask)
                      .value_or(Wait{.queue = at.queue->id,
                                     .needed = ask.size[kMemory],
                                     .used = at.used[kMemory],
                                     .limit = at.max[kMemory]});
      wait.cause = cause;
      wait.ahead = at.queue->id;
      return wait;
    };
    if (trail->is_taken())
      return blocked_by(*trail->steps.back().offer.ask, *trail->steps.back().offer.leaf, WaitCause::kStalled);
    if (ask_.offered_version == state_.version()) return std::nullopt;
    const auto [blocker, its_leaf] = trail->first_blocker;
    if (blocker != nullptr) return blocked_by(*blocker, *its_leaf, WaitCause::kRoomKept);
    if (has_any(calculator_, leaf.partition->queues.front()->reserved))
      return reserved_for_another(*leaf.partition->queues.front());
    return std::nullopt;
  }

  /// Misses are told as time, as if every node were offered.
  [[nodiscard]] Wait by_locality_delay(Locality best) const {
    if (has_waited_for(best)) return {};
    const auto time_for = [&](std::int64_t misses) {
      return (misses * state_.ring().period() + state_.node_count() - 1) / state_.node_count();
    };
    return {.cause = WaitCause::kLocalityDelay,
            .needed = static_cast<Amount>(best),
            .used = time_for(missed_opportunities(state_, ask_)),
            .limit = time_for(delay_before(state_, ask_, best))};
  }

  State& state_;
  const ResourceCalculator& calculator_;
  const Trails& trails_;
  const Ask& ask_;
  const App& app_;
};

}  // namespace

Wait explain(State& state, const Trails& trails, const Ask& ask) {
  Wait wait = Explainer(state, trails, ask).explain();
  wait.ask = ask.key;
  wait.containers = ask.pending;
  return wait;
}

}  // namespace capsched::stock
