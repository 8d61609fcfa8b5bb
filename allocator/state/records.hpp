// The allocator's records. They are handed round as const, and point only to const.
//
// SchedulerState writes the plain fields, which are what the host has said. Each Owned part names the class
// that writes it. A PartitionQueue, PartitionUser or PartitionApp is what concerns one label.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numbers>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "allocator/base/owned.hpp"
#include "allocator/base/side_table.hpp"
#include "allocator/state/parts.hpp"
#include "core/prefetch.hpp"

namespace capsched::alloc {

struct App;
struct Partition;
struct Queue;

using AskList = std::vector<const Ask*>;
using NodeList = std::vector<const Node*>;

/// A user in one leaf. It exists while it has an application there.
struct User {
  float weight = 1;
  Owned<Ledger, UserActivity> activity;
  const Queue* queue = nullptr;
  std::vector<const App*> apps;  ///< in no order
  std::vector<std::unique_ptr<const PartitionUser>> partitions;
  std::string name;
};

struct Queue {
  /// Of the `count` users that are `chosen`.
  template <class Test>
  [[nodiscard]] float weight_of(std::size_t count, Test chosen) const {
    auto sum = static_cast<double>(count);
    for (const auto& [name, user] : weighted_users)
      sum += chosen(*user->activity) ? double{user->weight} - 1 : 0;
    return static_cast<float>(sum);
  }
  /// The sum of its active users' weights.
  [[nodiscard]] float active_weight() const {
    return weight_of(activity->active_users, [](const UserActivity& user) { return user.active; });
  }
  /// The same for those who have a runnable application.
  [[nodiscard]] float runnable_weight() const {
    return weight_of(activity->runnable_users,
                     [](const UserActivity& user) { return user.runnable_apps > 0; });
  }

  /// Whether one of its own applications asks for something, or may not run yet.
  [[nodiscard]] bool has_waiting_apps() const {
    return activity->asking_apps > 0 || activity->runnable_apps < apps;
  }

  QueueId id{};
  bool leaf = true;
  std::uint32_t priority_rank = 0;  ///< how many distinct priorities of queues are higher
  Owned<Ledger, LeafActivity> activity;
  Owned<QueueRefresh, RefreshMarks> refresh;
  std::vector<const PartitionQueue*> partitions;
  std::map<std::string, User> users;
  std::map<std::string, const User*> weighted_users;  ///< those of `users` whose weight is not 1
  std::size_t apps = 0;
  std::map<std::int32_t, std::size_t> priorities;  ///< how many of `apps` have each
  QueueSpec spec;
};

/// Made when something first uses or asks for the label in the queue's subtree. Its limits are those of the
/// last refresh that went over it.
struct alignas(64) PartitionQueue {
  [[nodiscard]] QueueId id() const { return queue->id; }
  /// The lower of its max and its capability.
  [[nodiscard]] Amount limit(std::size_t type) const {
    return capability.size() == 0 ? max[type] : std::min(max[type], capability[type]);
  }
  [[nodiscard]] const Amounts& used() const { return *usage; }
  /// Its place among its siblings.
  [[nodiscard]] const Rank& rank() const { return index->rank; }
  [[nodiscard]] bool is_current() const;
  /// Whether what is reserved below it counts against its limit of that type. A limit that is the whole label
  /// keeps nothing back, since the reserved nodes do.
  [[nodiscard]] bool keeps_headroom(std::size_t type) const;
  /// In any type.
  [[nodiscard]] bool keeps_headroom() const;
  [[nodiscard]] bool lies_in(const PartitionQueue& subtree) const {
    const PartitionQueue* above = this;
    while (above != nullptr && above != &subtree) above = above->parent;
    return above != nullptr;
  }

  /// Null for a queue on another label.
  [[nodiscard]] const PartitionQueue* common_ancestor(const PartitionQueue& other) const {
    if (partition != other.partition) return nullptr;
    // A parent's record is made before its children's.
    const PartitionQueue* later = this;
    for (const PartitionQueue* earlier = &other; later != earlier; later = later->parent) {
      if (later->row < earlier->row) std::swap(later, earlier);
    }
    return later;
  }

  const PartitionQueue* parent = nullptr;
  const Partition* partition = nullptr;
  const Queue* queue = nullptr;
  Row row = 0;
  Owned<Ledger, Amounts> usage;
  Amounts max;         ///< kMaxAmount in the types that are not counted
  Amounts capability;  ///< of size 0 if there is none; kMaxAmount in the types that it does not name
  bool accessible = false;
  float absolute_capacity = 0;  ///< above 0 if it has a guarantee, else 0
  double guarantee_share = 0;   ///< of the label's total
  Owned<DemandIndex, QueueEntries> index;

  // Leaves only.
  Owned<Ledger, LeafUsage> leaf_usage;
  UserLimitTerms terms;
  Owned<BlockedUsers, LeafBlocked> blocked;
  std::vector<const PartitionUser*> users;

  Amounts min;                                 ///< at least 0
  Owned<ReservedRoom, QueueReserve> reserved;  ///< for asks below it
  Owned<ReservedRoom, QueueReserve> held;      ///< the part of that for holds
  Owned<QueueRefresh, std::uint64_t> version;  ///< its label's, when its limits were last read
  Owned<Lending, std::unique_ptr<const KeptRoom>> kept;
};

/// One label's nodes and queues.
struct Partition {
  [[nodiscard]] const PartitionQueue* root() const { return queues.empty() ? nullptr : queues.front().get(); }
  /// While nodes drain it may be slightly off, until the root gets new limits.
  [[nodiscard]] const Amounts& total() const { return totals->followed; }
  [[nodiscard]] Amounts exact_total() const {
    Amounts sum = total();
    sum.add(totals->drift);
    return sum;
  }
  [[nodiscard]] const SizeClasses& sizes() const { return demand->sizes; }
  /// Whether a lending limit applies.
  [[nodiscard]] bool keeps_room() const { return lending->any; }
  /// The nodes that have room for something, the emptiest first.
  [[nodiscard]] const Ranking<Node, 1>& open_nodes() const { return nodes->own.emptiest; }
  /// The classes that fit on some node, and that some queue wants and has room for.
  [[nodiscard]] SizeMask fitting_and_wanted() const {
    return open_nodes().empty() || root() == nullptr ? 0 : open_nodes().mask() & root()->index->entry.mask;
  }

  /// Null until it is needed.
  [[nodiscard]] const PartitionQueue* find(QueueId queue) const {
    return index_of(queue) < queues.size() ? queues[index_of(queue)].get() : nullptr;
  }

  LabelId label = kNoLabel;
  Row row = 0;
  const Partition* lends_to = nullptr;  ///< the one without a label, if this is non-exclusive
  std::vector<std::unique_ptr<const PartitionQueue>> queues;  ///< by queue; null until needed
  std::vector<QueueLimits> limits;                            ///< by queue; empty until set
  Owned<Lending, PartitionLending> lending;
  Owned<Ledger, PartitionTotal> totals;
  Owned<DemandIndex, PartitionDemand> demand;
  Owned<NodeIndex, NodeOrders> nodes;
  Owned<CommonBlacklist, CommonNames> blacklisted_by_all;
  Owned<QueueRefresh, std::uint64_t> version{1};  ///< rises when all its queues go out of date
};

inline bool PartitionQueue::is_current() const { return *version == *partition->version; }

inline bool PartitionQueue::keeps_headroom(std::size_t type) const {
  return reserved->containers > 0 && limit(type) < partition->total()[type];
}

inline bool PartitionQueue::keeps_headroom() const {
  bool keeps = false;
  for_types(max.size(), [&](std::size_t type) { keeps |= keeps_headroom(type); });
  return keeps;
}

/// What each container's start and end touch.
[[gnu::always_inline]] inline void prefetch_figures_of(const PartitionQueue& leaf) {
  prefetch_until(&leaf, &leaf.index->fronts);
  prefetch_until(&leaf.leaf_usage, &leaf.leaf_usage->user_limit);
  __builtin_prefetch(&leaf.blocked);
}

struct alignas(64) PartitionUser {
  [[nodiscard]] const Amounts& used() const { return usage->used; }
  [[nodiscard]] bool is_blocked() const { return blocked->mask != 0; }

  const User* user = nullptr;
  const PartitionQueue* leaf = nullptr;
  Row row = 0;
  std::size_t position = 0;  ///< in the leaf's `users`
  Owned<Ledger, UserUsage> usage;
  Owned<BlockedUsers, IndexEntry> blocked;
  Owned<DemandIndex, UserEntries> index;
  Owned<ReservedRoom, UserReserve> held;
};

struct alignas(64) PartitionApp {
  const App* app = nullptr;
  const Partition* partition = nullptr;
  const PartitionUser* user = nullptr;
  Row row = 0;
  Owned<DemandIndex, AppEntries> index;
};

/// It exists while it has a count or a container.
struct Ask {
  // These three need a `home`.
  [[nodiscard]] const Partition& partition() const { return *home->partition; }
  [[nodiscard]] const PartitionUser& user() const { return *home->user; }
  [[nodiscard]] const PartitionQueue& leaf() const { return *home->user->leaf; }

  /// Its place in its application's order.
  [[nodiscard]] Rank rank() const { return {ordinal(std::int64_t{key.priority}), ordinal(key.request)}; }
  [[nodiscard]] bool is_am() const { return key == kMasterKey; }
  [[nodiscard]] std::int64_t allocated() const { return counts->allocated; }
  [[nodiscard]] std::int64_t pending() const {
    return std::max<std::int64_t>(0, counts->count - counts->proposed);
  }
  /// How many containers the next proposal has.
  [[nodiscard]] std::int64_t batch() const {
    return gang && gang->min > allocated() ? std::min(gang->min - allocated(), pending()) : 1;
  }
  /// Whether the proposal for its gang's minimum is unsettled.
  [[nodiscard]] bool is_forming() const { return counts->forming != kNoSlot; }
  /// What is left of its counts per node and rack; null if it has none.
  [[nodiscard]] const Preferences* preferences() const { return *preferred ? &(*preferred)->left : nullptr; }
  [[nodiscard]] SizeMask size_class() const { return index->size_class; }
  [[nodiscard]] bool is_backing_off() const { return index->backing_off; }

  const App* app = nullptr;
  AskKey key;
  Row row = 0;
  Owned<Ledger, AskCounts> counts;
  Owned<Ledger, std::unique_ptr<const PreferenceCounts>> preferred;
  const PartitionApp* home = nullptr;  ///< null, and without a size, if only adoption has made the ask
  Amounts size;
  bool packs = false;  ///< it wants a custom resource, and so the fullest node
  Owned<Reservations, AskStarvation> starvation;
  Owned<HoldReview, bool> may_get_hold;
  std::optional<GangSpec> gang;
  Owned<DemandIndex, AskEntries> index;
  std::uint64_t serial = 0;                ///< the older ask has the lower
  Owned<ReservedRoom, std::int64_t> held;  ///< containers that room is held for
};

struct AskOrder {
  bool operator()(const AskKey& a, const AskKey& b) const {
    return std::tie(a.priority, a.request) < std::tie(b.priority, b.request);
  }
};

struct App {
  [[nodiscard]] bool runnable() const { return usage->runnable; }
  [[nodiscard]] bool has_containers() const { return usage->containers > 0; }
  [[nodiscard]] std::uint64_t memory() const { return usage->memory; }
  /// Its place in its leaf's order.
  [[nodiscard]] Rank rank() const {
    if (order == AppOrder::kFifo) return {ordinal(-std::int64_t{priority}), index_of(id)};
    return {order == AppOrder::kFair ? memory() : ordinal(memory_by_size()), index_of(id)};
  }
  [[nodiscard]] double memory_by_size() const {
    if (memory() == 0) return 0;
    auto demand = static_cast<double>(memory());
    for (const auto& [key, ask] : asks) {
      if (ask.pending() > 0)
        demand += static_cast<double>(ask.size[kMemory]) * static_cast<double>(ask.pending());
    }
    return static_cast<double>(memory()) / (std::log1p(demand) / std::numbers::ln2);
  }

  AppId id{};
  Row row = 0;
  const User* user = nullptr;
  std::size_t position = 0;  ///< in its user's `apps`
  std::int32_t priority = 0;
  AppOrder order = AppOrder::kFifo;  ///< its leaf's
  Owned<Ledger, AppUsage> usage;
  std::set<std::string> blacklist;
  std::vector<std::unique_ptr<const PartitionApp>> partitions;
  std::map<AskKey, Ask, AskOrder> asks;
};

struct alignas(64) Node {
  [[nodiscard]] const Amounts& used() const { return usage->used; }
  /// What it adds to its label's total.
  [[nodiscard]] const Amounts& part_of_total() const { return adds_all_to_total(state) ? capacity : used(); }
  [[nodiscard]] bool is_reserved() const { return reserved->whole; }
  [[nodiscard]] std::uint32_t name_rank() const { return index->name_rank; }
  /// The classes of its own label that fit on it.
  [[nodiscard]] SizeMask fitting() const { return index->own.emptiest.mask; }

  const Partition* partition = nullptr;
  NodeId id{};
  NodeState state = NodeState::kRunning;
  Row row = 0;
  Amounts capacity;
  Owned<Ledger, NodeUsage> usage;
  Owned<ReservedRoom, NodeReserve> reserved;
  Owned<NodeIndex, NodeEntries> index;
  std::string name;
  std::string rack;
};

inline const Amounts& size_of(const Container& container) {
  return container.own_size ? *container.own_size : container.ask->size;
}

inline RunningContainer describe(const Container& container) {
  return {container.id,
          {container.ask->app->id, container.ask->key, container.node->id, size_of(container).resources()}};
}

}  // namespace capsched::alloc
