#include "allocator/waiting.hpp"

#include <algorithm>
#include <optional>

#include "allocator/admission.hpp"
#include "allocator/borrowing.hpp"
#include "allocator/gang.hpp"
#include "allocator/ledger.hpp"
#include "allocator/node_index.hpp"
#include "allocator/obstruction.hpp"
#include "allocator/preemption_waits.hpp"
#include "allocator/preferences.hpp"
#include "allocator/reservations.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

const NodeExtremes& extremes_for(const Books& books, const Ask& ask, NodeExtremesCache& cache) {
  const auto [entry, added] = cache.try_emplace(ask.lane->partition->label);
  NodeExtremes& extremes = entry->second;
  if (!added) return extremes;
  extremes.free = Amounts(books.shares.types());
  for (const auto& node : books.nodes) {
    if (!node || node->partition != ask.lane->partition || !takes_containers(node->state)) continue;
    // Like nodes mostly stand together, and a repeated size costs only time.
    if (extremes.sizes.empty() || extremes.sizes.back() != node->capacity)
      extremes.sizes.push_back(node->capacity);
    for (std::size_t type = 0; type < books.shares.counted(); ++type) {
      extremes.free[type] = std::max(extremes.free[type], free_on(*node, type));
    }
  }
  return extremes;
}

double coverage(const Amounts& room, const Amounts& size, std::size_t type) {
  return size[type] == 0 ? static_cast<double>(kUnlimited)
                         : static_cast<double>(room[type]) / static_cast<double>(size[type]);
}

// Fills in the resource of which `room` covers the least of the ask.
Wait shortage(const Books& books, const Ask& ask, WaitCause cause, const Amounts& room) {
  std::size_t scarcest = kMemory;
  for (std::size_t type = 1; type < books.shares.counted(); ++type) {
    if (coverage(room, ask.size, type) < coverage(room, ask.size, scarcest)) scarcest = type;
  }
  return {.cause = cause, .resource = scarcest, .needed = ask.size[scarcest], .limit = room[scarcest]};
}

std::optional<Wait> no_node_would_do(const Books& books, const Ask& ask, const NodeExtremes& nodes) {
  Wait closest{.cause = WaitCause::kNoUsableNode};
  double best = -1;
  for (const Amounts& capacity : nodes.sizes) {
    const Wait wait = shortage(books, ask, WaitCause::kLargerThanNode, capacity);
    if (wait.needed <= wait.limit) return std::nullopt;
    const double covered = coverage(capacity, ask.size, wait.resource);
    if (covered > best) closest = wait;
    best = std::max(best, covered);
  }
  return closest;
}

std::optional<Wait> stopped_by_user_limit(const Books& books, const Ask& ask, std::int64_t count) {
  const std::optional<UserRefusal> refusal = user_refusal(books, ask, count);
  if (!refusal) return std::nullopt;
  const std::size_t type = books.shares.exceeding_type(refusal->used, refusal->limit, books.cluster_total);
  return Wait{.cause = WaitCause::kUserLimit,
              .resource = type,
              .needed = times(ask.size[type], ask.batch()),
              .used = ask.lane->user->used[type],
              .limit = refusal->limit[type]};
}

bool lies_in(const Topology& topology, const Node& node, std::size_t domain) {
  std::size_t above = node.domain;
  while (above > domain) above = topology[above].parent;
  return above == domain;
}

NodesLeftOut nodes_left_out(const Books& books, const Ask& ask, const GangFit& fit) {
  NodesLeftOut out;
  for (const auto& node : books.nodes) {
    if (!node) continue;
    if (node->partition != ask.lane->partition) {
      ++out.other_label;
    } else if (!takes_containers(node->state)) {
      ++out.not_running;
    } else if (node->closed || !has_room(books, *node, ask.size)) {
      const Wait empty = shortage(books, ask, WaitCause::kLargerThanNode, node->capacity);
      ++(empty.needed > empty.limit ? out.too_small : out.full);
    } else if (is_blacklisted(*node, *ask.app)) {
      ++out.blacklisted;
    } else if (follows_topology(ask) && !(fit.domain && lies_in(*books.topology, *node, *fit.domain))) {
      ++out.outside_domain;
    }
  }
  return out;
}

// For an ask that some node of that label has room for.
std::optional<Wait> stopped_by_preferences(Books& books, const Ask& ask, const Partition& partition) {
  if (!ask.preferred) return std::nullopt;
  const Node* best = best_match(books, ask, partition);
  if (best == nullptr) {
    const auto would_do = [&](const auto& node) { return node && is_usable(*node, ask); };
    return Wait{.cause = WaitCause::kPreferredNodesFull,
                .limit = std::ranges::count_if(books.nodes, would_do)};
  }
  const Locality locality = match_of(ask.preferred->left, *best).value_or(Locality::kAnywhere);
  if (has_waited_for(books, ask, locality)) return std::nullopt;
  return Wait{.cause = WaitCause::kLocalityDelay,
              .needed = static_cast<Amount>(locality),
              .used = time_waited(books, ask),
              .limit = delay_before(books, ask, locality)};
}

std::optional<Wait> stopped_by_own_holds(const Books& books, const Ask& ask) {
  if (!ask.holding || ask.holding->nodes.empty()) return std::nullopt;
  Amounts most(books.shares.types());
  for (const Node* node : ask.holding->nodes) {
    if (has_room(books, *node, ask.size)) return std::nullopt;
    for (std::size_t type = 0; type < most.size(); ++type)
      most[type] = std::max(most[type], free_on(*node, type));
  }
  Wait wait = shortage(books, ask, WaitCause::kClearingNodes, most);
  wait.used = std::ssize(ask.holding->nodes);
  return wait;
}

std::optional<Wait> stopped_by_others_holds(const Books& books, const Ask& ask) {
  Wait wait{.cause = WaitCause::kNodesHeld};
  books.holds.find(kAnySize, [&](const auto& entry) {
    const Node& node = *entry.item;
    wait.used +=
        node.partition == ask.lane->partition && node.holder != &ask && has_room(books, node, ask.size) ? 1
                                                                                                        : 0;
    return false;
  });
  return wait.used > 0 ? std::optional(wait) : std::nullopt;
}

bool names_queue_usage(WaitCause cause) {
  return cause == WaitCause::kQueueMaximum || cause == WaitCause::kCapability ||
         cause == WaitCause::kRoomKept || cause == WaitCause::kStalled;
}

Wait reserved_for(const Node& node) {
  return {.cause = WaitCause::kNodesReserved, .ahead = node.reserver->app->user->queue->id};
}

std::optional<Wait> stopped_by_reserved_nodes(const Books& books, const Ask& ask) {
  for (const Node* node : ask.lane->partition->reserved) {
    if (has_room(books, *node, ask.size) && !is_blacklisted(*node, *ask.app)) return reserved_for(*node);
  }
  return std::nullopt;
}

// Reservations count against limits, but are nobody's containers. So they are named only where they decide.
Wait apart_from_reservations(const Ask& ask, Wait wait) {
  const Partition& partition = *ask.lane->partition;
  const bool by_user = wait.cause == WaitCause::kUserLimit;
  if (partition.reserved.empty() || !(by_user || names_queue_usage(wait.cause))) return wait;
  const QueueLane* lane = by_user ? nullptr : partition.lanes[index_of(wait.queue)].get();
  const Reserved reserved = by_user ? reserved_by(*ask.lane->user) : reserved_in(*lane);
  wait.used -= reserved.sum[wait.resource];
  const bool binds = wait.used > wait.limit - (by_user ? 0 : wait.needed);
  return binds || reserved.node == nullptr ? wait : reserved_for(*reserved.node);
}

std::optional<Wait> stopped_by_nodes(Books& books, const Ask& ask, const NodeExtremes& nodes) {
  const bool has_mode = follows_topology(ask);
  if (!has_mode && ask.batch() == 1) {
    if (choose_node(books, ask) != nullptr) return stopped_by_preferences(books, ask, *ask.lane->partition);
    if (auto wait = stopped_by_others_holds(books, ask)) return wait;
    if (auto wait = stopped_by_reserved_nodes(books, ask)) return wait;
    if (!ask.app->blacklist.empty() && nodes_left_out(books, ask, {}).blacklisted > 0)
      return Wait{.cause = WaitCause::kBlacklisted};
    return shortage(books, ask, WaitCause::kNodesFull, nodes.free);
  }
  const GangFit fit = fit_gang(books, ask, ask.batch());
  if (fit.containers >= ask.batch()) return std::nullopt;
  Wait wait{.cause = WaitCause::kGangDoesNotFit, .needed = ask.batch(), .limit = fit.containers};
  if (!has_mode) wait.domain = "/";
  if (fit.domain) wait.domain = (*books.topology)[*fit.domain].path;
  wait.left_out = nodes_left_out(books, ask, fit);
  return wait;
}

Wait stopped_by_queue(const Ask& ask, const QueueRefusal& refusal) {
  const auto [lane, type, by_capability] = refusal;
  return {.cause = by_capability ? WaitCause::kCapability : WaitCause::kQueueMaximum,
          .queue = lane->queue->id,
          .resource = type,
          .needed = times(ask.size[type], ask.batch()),
          .used = lane->used[type],
          .limit = by_capability ? lane->capability[type] : lane->max[type]};
}

// A lower queue gains nothing from a larger max while one above it is full. So this is the highest queue that
// refuses the ask with less than the whole label, or else the highest of all. One that would refuse it even
// if it were empty goes before the others.
std::optional<QueueRefusal> binding_refusal(const Ask& ask) {
  const std::optional<QueueRefusal> lowest = queue_refusal(ask, ask.batch());
  if (!lowest || lowest->by_capability) return lowest;
  std::optional<QueueRefusal> below_total;
  std::optional<QueueRefusal> any;
  bool is_lasting = false;
  for (const QueueLane* lane = lowest->lane; lane != nullptr; lane = lane->parent) {
    for (std::size_t type = ask.size.size(); type-- > 0;) {
      if (times(ask.size[type], ask.batch()) <= lane->max[type] - lane->used[type]) continue;
      any = QueueRefusal{lane, type};
      if (lane->parent == nullptr || lane->max[type] >= lane->partition->total[type]) continue;
      const bool even_if_empty = times(ask.size[type], ask.batch()) > lane->max[type];
      if (even_if_empty || !is_lasting) below_total = any;
      is_lasting |= even_if_empty;
    }
  }
  return below_total ? below_total : any;
}

Wait stopped_by_kept_room(const Ask& ask, const QueueRefusal& refusal) {
  Wait wait = stopped_by_queue(ask, refusal);
  wait.used += refusal.lane->kept[refusal.resource];
  return wait;
}

Wait stopped_by_obstacle(const Books& books, const Partition& partition, const QueueLane* own_leaf) {
  if (!may_be_obstructed(partition)) return {};
  const ObstructedSearch search = search_with_obstacles(books, partition, own_leaf);
  if (search.turn.ask != nullptr || search.obstacle == nullptr) return {};
  const Ask& obstacle = *search.obstacle;
  // If no max refuses it, the nodes do, or the rounding of what its parent has left.
  const QueueRefusal by_leaf{obstacle.lane->user->leaf};
  Wait wait = stopped_by_queue(obstacle, binding_refusal(obstacle).value_or(by_leaf));
  wait.cause = search.cause;
  wait.ahead = obstacle.app->user->queue->id;
  return wait;
}

// What would still bind on an idle cluster comes first, then limits, then the nodes. A max that is the
// whole label says less than the nodes do. A locality delay ends by itself, so it comes last.
Wait first_obstacle(Books& books, const Ask& ask, NodeExtremesCache& cache) {
  if (!ask.app->runnable) return {.cause = WaitCause::kNotRunnable};
  if (ask.parked_in == &books.backing_off) return {.cause = WaitCause::kBackingOff, .limit = ask.retry_at};
  for (const QueueLane* lane = ask.lane->user->leaf; lane != nullptr; lane = lane->parent) {
    if (!lane->accessible) return {.cause = WaitCause::kNoLabelAccess, .queue = lane->queue->id};
  }
  if (auto wait = wait_for_victims(books, ask)) return *wait;
  const NodeExtremes& nodes = extremes_for(books, ask, cache);
  if (auto wait = no_node_would_do(books, ask, nodes)) return *wait;
  if (auto wait = stopped_by_own_holds(books, ask)) return *wait;
  const std::optional<QueueRefusal> queue = binding_refusal(ask);
  if (queue && (queue->by_capability ||
                queue->lane->max[queue->resource] < ask.lane->partition->total[queue->resource])) {
    return stopped_by_queue(ask, *queue);
  }
  const bool countable = table_has_room(books, ask.batch());
  if (auto wait = stopped_by_user_limit(books, ask, countable && !queue ? ask.batch() : 1)) return *wait;
  const std::optional<Wait> by_nodes = stopped_by_nodes(books, ask, nodes);
  if (by_nodes && by_nodes->cause != WaitCause::kLocalityDelay)
    return wait_for_held_room(books, ask).value_or(*by_nodes);
  if (queue) return stopped_by_queue(ask, *queue);
  if (const auto kept = kept_refusal(ask, ask.batch())) return stopped_by_kept_room(ask, *kept);
  if (countable) {
    Wait in_the_way = stopped_by_obstacle(books, *ask.lane->partition, ask.lane->user->leaf);
    if (!by_nodes || in_the_way.cause != WaitCause::kNextDecision) return in_the_way;
    return wait_for_held_room(books, ask).value_or(*by_nodes);
  }
  return {.cause = WaitCause::kContainerLimit,
          .needed = ask.batch(),
          .used = static_cast<Amount>(books.containers.size()),
          .limit = AllocatorSettings::kMaxContainers};
}

// Nothing if the lender has no node for the ask.
std::optional<Wait> obstacle_at(Books& books, const Ask& ask, Partition& lender) {
  if ((ask.preferred ? best_match(books, ask, lender) : choose_node(books, ask, lender)) == nullptr)
    return std::nullopt;
  if (Wait wait = stopped_by_obstacle(books, lender, nullptr); wait.cause == WaitCause::kStalled) {
    wait.label = lender.label;
    return wait;
  }
  if (const auto refusal = borrowing_refusal(books, ask, lender)) {
    Wait wait = stopped_by_queue(ask, *refusal);
    wait.label = refusal->lane->partition->label;
    return wait;
  }
  const UserLane& user = lane_of(books, *ask.app->user, lender);
  const Amounts limit =
      weighted_user_limit(books.shares, borrowing_user_limit(books, *user.leaf), user.user->weight);
  if (!books.shares.less(limit, user.used, books.cluster_total))
    return stopped_by_preferences(books, ask, lender).value_or(Wait{});
  const std::size_t type = books.shares.exceeding_type(user.used, limit, books.cluster_total);
  return Wait{.label = lender.label,
              .cause = WaitCause::kBorrowingUserLimit,
              .resource = type,
              .needed = ask.size[type],
              .used = user.used[type],
              .limit = limit[type]};
}

// Where a lender has room, what keeps the ask from it says more than its own label does.
Wait obstacle_of(Books& books, const Ask& ask, NodeExtremesCache& cache) {
  Wait wait = apart_from_reservations(ask, first_obstacle(books, ask, cache));
  wait.label = ask.lane->partition->label;
  if (!ask.app->runnable || !wants_to_borrow(ask) || !table_has_room(books, 1)) return wait;
  for (Partition* lender : books.lenders) {
    if (wait.cause != WaitCause::kNextDecision) wait = obstacle_at(books, ask, *lender).value_or(wait);
  }
  return wait;
}

}  // namespace

std::vector<Wait> explain(Books& books, const App& app, NodeExtremesCache& cache) {
  std::vector<Wait> waits;
  const std::optional<Wait> refusal = app.refusal ? admission_refusal(books, app) : std::nullopt;
  for (const auto& [key, ask] : app.asks) {
    if (ask.pending() == 0) continue;
    Wait& wait = waits.emplace_back(refusal ? *refusal : obstacle_of(books, ask, cache));
    wait.ask = key;
    wait.containers = ask.pending();
    if (refusal) continue;
    const bool names_queue = names_queue_usage(wait.cause) || wait.cause == WaitCause::kNoLabelAccess ||
                             wait.cause == WaitCause::kRoomHeld;
    if (!names_queue) wait.queue = app.user->queue->id;
  }
  return waits;
}

}  // namespace capsched::alloc
