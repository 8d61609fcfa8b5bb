#include "allocator/demand_index.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>
#include <utility>
#include <vector>

#include "allocator/admission.hpp"
#include "allocator/borrowing.hpp"
#include "allocator/gang_watch.hpp"
#include "allocator/node_index.hpp"
#include "allocator/preferences.hpp"
#include "allocator/rack_watch.hpp"
#include "allocator/rules.hpp"
#include "allocator/shunning.hpp"

namespace capsched::alloc {
namespace {

using SomeUsers = boost::container::small_vector<UserLane*, 16>;

// How far a resource of the cluster's total may be from Books::rough_total, as a part of the latter.
constexpr double kMostDrift = 1.0 / 128;

// Returns whether anything has changed that its parent's seat depends on.
bool seat_queue(QueueLane& lane) {
  const SizeMask before = lane.seat.mask;
  const Seat wanted{{lane.rank.value, lane.rank.tie},
                    (lane.children.mask() | lane.users.mask()) & lane.within_max};
  if (lane.parent == nullptr) {
    lane.seat = wanted;
    return false;
  }
  lane.parent->children.place(lane, lane.seat, wanted);
  bool changed = lane.seat.mask != before;
  if (!lane.partition->predicts_hadoop) return changed;
  changed |= lane.parent->capped.place(lane, lane.among_capped, {lane.rank, lane.is_capped() ? kAnySize : 0});
  if (lane.partition->label == kNoLabel) return changed;
  return lane.parent->limited_children.place(lane, lane.among_limited, {lane.rank, lane.limited()}) ||
         changed;
}

void seat_user(UserLane& user) {
  const Seat wanted = user.apps.empty() ? Seat{} : Seat{user.apps.front().rank, user.apps.mask()};
  const bool blocked = user.blocked.mask != 0;
  QueueLane* lane = user.leaf;
  bool changed = lane->users.place(user, user.seat, blocked ? Seat{} : wanted);
  if (blocked || user.limited.mask != 0) {
    const bool listed = blocked && lane->partition->predicts_hadoop && lane->partition->label != kNoLabel;
    changed |= lane->limited_users.place(user, user.limited, listed ? wanted : Seat{});
  }
  for (; changed && lane != nullptr; lane = lane->parent) changed = seat_queue(*lane);
}

// Hadoop's order of siblings: those with a guarantee by how much of it they use, as a float, then the
// others by how much of the label they use. Priority comes first among those on the same side of 100%.
void measure(const Books& books, QueueLane& lane) {
  lane.used_share = books.shares.dominant_share(lane.used, lane.partition->total);
  const bool relative = lane.guaranteed && lane.guarantee_share > 0;
  const auto served = static_cast<float>(relative ? lane.used_share / lane.guarantee_share : lane.used_share);
  lane.rank.value = std::uint64_t{!lane.guaranteed} << 63 | std::uint64_t{served >= 1} << 62 |
                    std::uint64_t{lane.queue->priority_rank} << 32 | std::bit_cast<std::uint32_t>(served);
  lane.within_max = lane.accessible ? lane.partition->sizes.fitting(lane.max, lane.used) : 0;
  if (lane.capability.size() != 0) {
    lane.within_capability = lane.partition->sizes.within(lane.capability, lane.used);
    lane.within_max &= lane.within_capability;
  }
}

Amounts bounded(const Resources& resources, std::size_t types) {
  Amounts amounts(types);
  for (std::size_t type = 0; type < types; ++type)
    amounts[type] = std::clamp(resources[type], -kMaxAmount, kMaxAmount);
  return amounts;
}

Amounts capability_of(const QueueLimits& limits, std::size_t types) {
  if (limits.capability.empty()) return {};
  Amounts caps(types);
  for (std::size_t type = 0; type < types; ++type) caps[type] = kMaxAmount;
  for (const auto& [type, most] : limits.capability) caps[type] = std::min(caps[type], most);
  return caps;
}

// A bound from below on the unweighted limit, as a share, at which the user is no longer over its own.
double share_per_weight(const Books& books, const UserLane& user) {
  constexpr double kRoundingMargin = 1 - 1e-9;
  const double share = books.shares.dominant_share(user.used, books.rough_total);
  const float weight = user.user->weight;
  if (weight == 1 || share == 0) return share;
  return weight == 0 ? std::numeric_limits<double>::infinity() : share / weight * kRoundingMargin;
}

void rank_blocked(const Books& books, UserLane& user) {
  // The order of equals does not matter: all of them are looked at when one is.
  const Rank rank{ordinal(share_per_weight(books, user)), std::bit_cast<std::uintptr_t>(&user)};
  user.leaf->blocked.place(user, user.blocked, {rank, kAnySize});
}

void list_for_review(Books& books, QueueLane& leaf) {
  if (leaf.listed || (leaf.blocked.empty() && leaf.parked.empty())) return;
  leaf.listed = true;
  books.leaves_to_review.push_back(&leaf);
}

void wake_gangs_at(QueueLane& lane) {
  for (std::size_t type = 0; lane.has_gangs && type < lane.gangs.size(); ++type) {
    unpark_up_to(lane.gangs[type], ordinal(unkept_room(lane, type)));
  }
}

void refresh_lanes(Books& books, Partition& partition) {
  // Children come after their parents, and are seated before them.
  for (std::size_t queue = partition.lanes.size(); queue-- > 0;) {
    QueueLane* lane = partition.lanes[queue].get();
    if (lane == nullptr) continue;
    for (const UserLane* user : lane->members) __builtin_prefetch(&user->used);
    load_limits(books, *lane);
    measure(books, *lane);
    seat_queue(*lane);
    for (UserLane* user : lane->members) user_usage_moved(books, *user);
    wake_gangs_at(*lane);
  }
  unpark_up_to(partition.parked);
  update_watches(books, partition);
}

// Users are held against their limit in shares of the whole cluster, so its total concerns every label.
void review_blocked_users(Books& books, Partition& partition, bool rerank) {
  for (const auto& lane : partition.lanes) {
    if (!lane || (lane->blocked.empty() && lane->parked.empty())) continue;
    SomeUsers blocked;
    if (rerank) lane->blocked.collect(kAnySize, ~std::uint64_t{0}, blocked);
    for (UserLane* user : blocked) rank_blocked(books, *user);
    list_for_review(books, *lane);
  }
}

bool update_cluster_total(Books& books) {
  Amounts total(books.shares.types());
  for (const auto& partition : books.partitions) {
    total.add(partition->total);
    total.cap(kMaxAmount);
  }
  const bool changed = total != books.cluster_total;
  books.cluster_total = total;
  return changed;
}

bool update_rough_total(Books& books) {
  bool drifted = false;
  for (std::size_t type = 0; type < books.shares.counted(); ++type) {
    const Amount drift = std::abs(books.cluster_total[type] - books.rough_total[type]);
    drifted |= static_cast<double>(drift) > static_cast<double>(books.rough_total[type]) * kMostDrift;
  }
  if (drifted) books.rough_total = books.cluster_total;
  return drifted;
}

void wake_users(Books& books, QueueLane& leaf) {
  leaf.parked.remove_if([&](UserLimitWatch& watch) {
    if (!watch.gangs.empty() && !user_refusal_after(books, *watch.gangs.front().item, watch.started))
      unpark_up_to(watch.gangs);
    return watch.gangs.empty();
  });
  if (leaf.blocked.empty()) return;
  SomeUsers close;
  const double limit = books.shares.dominant_share(user_limit(books, leaf), books.rough_total);
  // The drift may raise a user's share and lower the limit's.
  leaf.blocked.collect(kAnySize, ordinal(limit * (1 + 3 * kMostDrift)), close);
  for (UserLane* user : close) {
    if (!over_user_limit(books, *user)) unblock_user(*user);
  }
}

void wake_gangs(Partition& partition) {
  const QueueLane& root = *partition.root();
  std::vector<Ask*> gangs;
  partition.parked.collect(partition.emptiest.mask(), ordinal(root.max[kMemory] - root.used[kMemory]), gangs);
  for (Ask* gang : gangs) unpark(*gang);
}

void refresh_partitions(Books& books) {
  books.stale = false;
  refresh_nodes(books);
  const bool cluster_changed = update_cluster_total(books);
  const bool drifted = update_rough_total(books);
  for (const auto& partition : books.partitions) {
    if (partition->lanes_stale) {
      refresh_lanes(books, *partition);
    } else if (cluster_changed) {
      review_blocked_users(books, *partition, drifted);
    }
    partition->lanes_stale = false;
    unpark_up_to(partition->delayed);
  }
  reopen_admission(books);
}

}  // namespace

void seat_ask(Ask& ask) {
  if (ask.lane == nullptr) return;
  const bool competes = ask.pending() > 0 && ask.parked_in == nullptr && ask.forming == kNoSlot;
  if (ask.lane->asks.place(ask, ask.seat, {ask.rank(), competes ? ask.size_class : 0})) seat_app(*ask.lane);
  if (ask.lane->partition->borrows) seat_borrower(ask);
}

void seat_app(AppLane& lane) {
  const App& app = *lane.app;
  const Seat wanted{app.rank(), app.runnable ? lane.asks.mask() : 0};
  const bool was_seated = lane.seat.mask != 0;
  if (lane.user->apps.place(lane, lane.seat, wanted)) seat_user(*lane.user);
  if (was_seated != (wanted.mask != 0)) follow_blacklist(lane);
  if (lane.partition->borrows) seat_borrower(lane);
}

void seat_lanes(App& app) {
  for (const auto& lane : app.lanes) seat_app(*lane);
}

void rerank_path(const Books& books, QueueLane& leaf) {
  // In two passes, so that the divisions of all levels overlap.
  for (QueueLane* lane = &leaf; lane != nullptr; lane = lane->parent) measure(books, *lane);
  for (QueueLane* lane = &leaf; lane != nullptr; lane = lane->parent) seat_queue(*lane);
}

void follow_queue_room(const Books& books, QueueLane& leaf) {
  rerank_path(books, leaf);
  for (QueueLane* lane = &leaf; lane != nullptr; lane = lane->parent) wake_gangs_at(*lane);
}

void rerank_path_later(Books& books, QueueLane& leaf) {
  if (!std::exchange(leaf.unranked, true)) books.unranked.push_back(&leaf);
}

void rerank_leaf_alone(Books& books, QueueLane& leaf) {
  measure(books, leaf);
  rerank_path_later(books, leaf);
}

void load_limits(const Books& books, QueueLane& lane) {
  static const QueueLimits no_access{.accessible = false};
  const ResourceCalculator& shares = books.shares;
  const Partition& partition = *lane.partition;
  const std::size_t queue = index_of(lane.queue->id);
  const QueueLimits& limits = partition.limits.empty() ? no_access : partition.limits[queue];
  const Amounts min = bounded(limits.min, shares.types());
  lane.max = bounded(limits.max, shares.types());
  for (std::size_t type = shares.counted(); type < shares.types(); ++type) lane.max[type] = kMaxAmount;
  lane.capability = capability_of(limits, shares.types());
  lane.within_capability = kAnySize;
  lane.accessible = limits.accessible;
  lane.terms = user_limit_terms(
      shares, {lane.queue->spec.minimum_user_limit_percent, lane.queue->spec.user_limit_factor}, min,
      lane.max, partition.total);
  lane.user_limit_known = false;
  lane.guarantee_share = shares.dominant_share(lane.terms.guarantee, partition.total);

  const float given =
      limits.absolute_capacity.value_or(static_cast<float>(shares.dominant_share(min, partition.total)));
  lane.guaranteed = given > 0;
  // Of two equally served siblings the larger goes first, and then the one that is listed first.
  lane.rank.tie = std::uint64_t{~std::bit_cast<std::uint32_t>(lane.guaranteed ? given : 0.0F)} << 32 | queue;
}

void user_limit_moved(Books& books, QueueLane& leaf) {
  leaf.user_limit_known = false;
  list_for_review(books, leaf);
}

void user_usage_moved(Books& books, UserLane& user) {
  QueueLane& leaf = *user.leaf;
  const UsageRatio ratio = usage_ratio(books.shares, user.used, leaf.partition->total);
  leaf.load.ratio_sum += ratio - user.ratio;
  user.ratio = ratio;
  if (user.blocked.mask != 0) rank_blocked(books, user);
  user_limit_moved(books, leaf);
}

void block_user(const Books& books, UserLane& user) {
  user.leaf->limits_users = true;
  rank_blocked(books, user);
  seat_user(user);
}

void unblock_user(UserLane& user) {
  user.leaf->blocked.place(user, user.blocked, {});
  seat_user(user);
}

void park(Ask& ask, Ranking<Ask>& lot, std::uint64_t rank) {
  unpark(ask);
  ask.parked_in = &lot;
  lot.place(ask, ask.parking, {{rank, ask.serial}, ask.size_class});
  seat_ask(ask);
}

void unpark(Ask& ask) {
  if (ask.parked_in == nullptr) return;
  ask.parked_in->place(ask, ask.parking, {});
  ask.parked_in = nullptr;
  seat_ask(ask);
}

void unpark_up_to(Ranking<Ask>& lot, std::uint64_t rank) {
  while (!lot.empty() && lot.front().rank.value <= rank) unpark(*lot.front().item);
}

void park_at_user_limit(const Books& books, Ask& ask, std::int64_t count, const UserRefusal& refusal) {
  std::list<UserLimitWatch>& watches = ask.lane->user->leaf->parked;
  for (UserLimitWatch& watch : watches) {
    const Ask* other = watch.gangs.empty() || watch.started >= count ? nullptr : watch.gangs.front().item;
    if (other != nullptr && other->lane->user == ask.lane->user && other->size == ask.size)
      return park(ask, watch.gangs, 0);
  }
  // The last container, if it is refused too, tends to stay so for longest.
  watches.push_back({user_refusal_after(books, ask, count - 1) ? count - 1 : refusal.started});
  park(ask, watches.back().gangs, 0);
}

void park_at_queue(const Books& books, Ask& ask, std::int64_t count, const QueueRefusal& refusal) {
  QueueLane& lane = *ask.lane->partition->lanes[index_of(refusal.lane->queue->id)];
  if (!std::exchange(lane.has_gangs, true)) lane.gangs.resize(books.shares.types());
  park(ask, lane.gangs[refusal.resource], ordinal(times(ask.size[refusal.resource], count)));
}

void reconsider(const Books& books, Ask& ask) {
  if (ask.parked_in != &books.backing_off) unpark(ask);
}

void refresh(Books& books) {
  for (QueueLane* leaf : books.unranked) {
    leaf->unranked = false;
    follow_queue_room(books, *leaf);
  }
  books.unranked.clear();
  if (books.stale) refresh_partitions(books);
  if (!books.candidates.empty()) review_candidates(books);
}

void wake_unblocked(Books& books) {
  for (QueueLane* leaf : books.leaves_to_review) {
    leaf->listed = false;
    wake_users(books, *leaf);
  }
  books.leaves_to_review.clear();
  for (const auto& partition : books.partitions) {
    if (partition->room_grew && !partition->parked.empty()) wake_gangs(*partition);
    if (partition->room_grew && !partition->watches.changed.empty()) update_watches(books, *partition);
    partition->room_grew = false;
    unpark_up_to(partition->delayed, ordinal(partition->turns));
  }
  end_delays(books);
  while (!books.backing_off.empty() && books.backing_off.front().item->retry_at <= books.now) {
    unpark(*books.backing_off.front().item);
  }
  for (const auto& partition : books.partitions) {
    if (!partition->freed.empty()) wake_for_freed_nodes(books, *partition);
  }
}

}  // namespace capsched::alloc
