// The records of the stock model. Only State writes them, but for the fields that say otherwise.
#pragma once

#include <boost/container/flat_map.hpp>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "allocator/base/container_table.hpp"
#include "core/user_limit.hpp"

namespace capsched::stock {

using alloc::kNoSlot;
using alloc::Slot;

struct App;
struct Ask;
struct Node;
struct Partition;
struct PartitionQueue;
struct Queue;

/// Stands for the name of a node or a rack.
enum class Place : std::uint32_t {};

struct Container {
  ContainerId id{};  ///< 0 in a free slot
  Ask* ask = nullptr;
  Node* node = nullptr;
  Amounts size;
  /// Grows with time, as Hadoop's ids do: a container that was reserved first has the number of that moment.
  std::uint64_t number = 0;
  Millis started = 0;
  alloc::Links in_ask;
  alloc::Links on_node;
  Slot proposal = kNoSlot;  ///< its own slot, until the host confirms it
  Locality locality = Locality::kAnywhere;
  bool killable = false;  ///< lazy preemption may kill it to make room

  void clear() { id = {}; }
};
using ContainerTable = alloc::TableOf<Container>;

/// The node takes nothing else, and `size` counts against the limits of the ask's user and queues.
struct Reservation {
  Ask* ask = nullptr;
  Amounts size;
  Millis since = 0;
  std::uint64_t number = 0;  ///< as a Container's
  std::size_t position = 0;  ///< in its partition's `reserved`
};

struct Node {
  NodeId id{};
  NodeSpec spec;
  Partition* partition = nullptr;
  Amounts capacity;
  Amounts free;      ///< the capacity less its containers and `stopping`; a reservation takes none of it
  Amounts killable;  ///< of those containers
  Amounts stopping;  ///< released containers that still run
  Place name{};
  Place rack{};
  std::uint32_t hash = 0;  ///< of its id in Java, which decides whose reservation is traded first
  alloc::ListOf<Container, &Container::on_node> containers;
  std::optional<Reservation> reserved;
  // The Ring's.
  std::size_t rank = 0;
  Millis phase = 0;
  bool awake = false;

  [[nodiscard]] Amounts used() const {
    Amounts amounts = capacity;
    amounts.add(free, -1);
    amounts.add(stopping, -1);
    return amounts;
  }
};

struct PlaceCount {
  Place place{};
  bool relax = true;
  std::int64_t count = 0;
};

/// Preferences, less what has been proposed. Both lists are sorted by place.
struct PreferredPlaces {
  std::vector<PlaceCount> nodes;
  std::vector<PlaceCount> racks;
  std::int64_t open = 0;  ///< the places whose count has not been used up
  bool relax = true;
};

struct Ask {
  App* app = nullptr;
  AskKey key;
  Partition* partition = nullptr;  ///< null until the host has stated it, as for an adopted container's
  Amounts size;
  std::int64_t count = 0;      ///< as the host has stated it, less what it has confirmed
  std::int64_t unsettled = 0;  ///< proposals
  std::int64_t pending = 0;    ///< what is left of the count after those
  std::optional<PreferredPlaces> prefer;
  alloc::ListOf<Container, &Container::in_ask> containers;

  std::vector<Node*> reserved;  ///< the oldest first
  std::size_t buckets = 0;      ///< of Hadoop's hash table of them, which shrinks only by being dropped
  bool was_resized = false;     ///< while it had reservations; if not, they all have its size
  Millis reserved_since = 0;    ///< when that list last changed
  /// Kept by State::may_reserve_after() while that list and `pending` stay as they are.
  std::optional<Millis> may_reserve_after;

  /// Kept by State::re_reservations(), for that time and version of the State.
  mutable std::pair<Millis, std::uint64_t> counted_at;
  mutable std::int64_t re_reservations = 0;

  // The walk's.
  std::int64_t missed = 0;            ///< scheduling opportunities, without those on its reserved nodes
  std::int64_t missed_at_home = 0;    ///< offers since its last container on the default partition
  std::uint64_t offered_version = 0;  ///< the State's, when the limits last let it through
};

struct AskOrder {
  bool operator()(AskKey a, AskKey b) const {
    return std::pair(a.priority, a.request) < std::pair(b.priority, b.request);
  }
};

/// Most applications and users have one label, which then lies in their own record and takes no search.
template <class Value>
struct ByLabel : boost::container::small_flat_map<LabelId, Value, 1> {
  using Map = boost::container::small_flat_map<LabelId, Value, 1>;

  [[nodiscard]] auto find(LabelId label) { return is_first(label) ? this->begin() : Map::find(label); }
  [[nodiscard]] auto find(LabelId label) const { return is_first(label) ? this->begin() : Map::find(label); }

 private:
  [[nodiscard]] bool is_first(LabelId label) const { return !this->empty() && this->begin()->first == label; }
};

/// An application on one label.
struct AppUsage {
  Amounts running;
  Amounts reserved;
  std::int64_t asks = 0;  ///< that are pending
};

/// A user of one leaf on one label.
struct UserUsage {
  Amounts used;     ///< with its reservations
  float ratio = 0;  ///< its dominant share of the label
};

/// What a user's runnable applications add up to on one label.
struct UserDemand {
  Amounts pending;
  Amounts unreserved;  ///< the same, less what each application has reserved
  Amounts ams;
};

struct User {
  float weight = 1;
  std::vector<App*> apps;  ///< in no order
  std::int64_t runnable_apps = 0;
  std::int64_t activating_apps = 0;  ///< while there is one, the user is active
  ByLabel<UserUsage> usage;
  mutable ByLabel<UserDemand> demand;  ///< kept by demand_of(), and cleared by each change
};

/// An application's place in its leaf: the smaller is served first.
using AppRank = std::pair<double, AppId>;
using AppLine = std::map<AppRank, App*>;

struct App {
  AppId id{};
  // What a walk reads comes first.
  Queue* leaf = nullptr;
  User* user = nullptr;
  std::vector<Ask*> pending;  ///< in the order of `asks`
  ByLabel<AppUsage> usage;
  std::vector<Place> blacklist;  ///< sorted

  AppSpec spec;
  std::map<AskKey, Ask, AskOrder> asks;
  AppRank rank;
  AppLine::iterator place;   ///< in one of its leaf's lines
  std::size_t position = 0;  ///< in its user's `apps`
  bool is_to_reorder = false;
  /// Hadoop sets this only as an ask begins, and only if the user has a runnable application then.
  bool activates_user = false;
};

template <class Iterator>
void merge_until(Iterator a, Iterator a_end, Iterator b, Iterator b_end, auto before, const auto& stop) {
  while (a != a_end || b != b_end) {
    Iterator& next = b == b_end || (a != a_end && before(a->first, b->first)) ? a : b;
    if (stop(*next->second)) return;
    ++next;
  }
}

struct Queue {
  QueueId id{};
  QueueSpec spec;
  Queue* parent = nullptr;
  std::vector<Queue*> children;

  // Of a leaf.
  std::map<std::string, User> users;
  AppLine asking;                ///< its runnable applications with a pending ask
  AppLine sated;                 ///< those without one
  AppLine held_back;             ///< its other applications: the highest priority first, then the oldest
  std::vector<App*> to_reorder;  ///< see reorder_apps()
  double active_weight = 0;      ///< the sum over its active users
  double all_weight = 0;
  std::vector<App*>
      trading;             ///< its first applications, as far as each has reserved on the default partition
  bool may_trade = false;  ///< see PartitionQueue::traders
  std::uint64_t users_version = 1;  ///< rises with all that a user limit depends on

  // The walk's: see LeafVisit.
  std::uint64_t visits = 0;
  Amounts visited_limit;

  [[nodiscard]] bool is_leaf() const { return children.empty(); }
  [[nodiscard]] AppLine& line_of(const App& runnable) { return runnable.pending.empty() ? sated : asking; }
  /// These show `stop` the runnable applications, from the first or from the last, until it returns true.
  void find_runnable(const auto& stop) const {
    merge_until(asking.begin(), asking.end(), sated.begin(), sated.end(), std::less(), stop);
  }
  void find_last_runnable(const auto& stop) const {
    merge_until(asking.rbegin(), asking.rend(), sated.rbegin(), sated.rend(), std::greater(), stop);
  }
};

/// A queue's place among its siblings: the smaller is served first.
struct QueueRank {
  std::uint64_t standing = 0;
  std::uint64_t usage = 0;
  QueueId id{};
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees the 0 in the generated comparison.
  auto operator<=>(const QueueRank&) const = default;
};

struct RankedQueue {
  QueueRank rank;
  PartitionQueue* queue = nullptr;
};

/// What a leaf's user limit on one label is worked out from, and the results so far.
struct LeafUsers {
  float ratio_sum = 0;  ///< added up change by change, so that it drifts as Hadoop's does
  Amounts ratio_total;  ///< the label's, when the ratios were last due to be counted afresh
  bool is_recount_due = false;
  Amounts active_used;
  std::optional<UserLimitTerms> terms;
  Amounts limit;  ///< for a weight of 1
  std::uint64_t limit_version = 0;
};

/// A queue on one label.
struct PartitionQueue {
  Queue* queue = nullptr;
  Partition* partition = nullptr;
  PartitionQueue* parent = nullptr;
  /// On the default partition, the leaves that a walk may get something from when they are full: their first
  /// application has a reservation, or is yet to be found.
  std::int64_t traders = 0;

  std::optional<float> stated_capacity;
  bool accessible = false;
  Amounts min;
  Amounts max;

  // Of its subtree.
  Amounts used;  ///< with what is reserved
  Amounts reserved;
  Amounts killable;
  std::int64_t asks = 0;  ///< that are pending, also of applications that are not runnable

  QueueRank rank;                   ///< current while it has asks
  std::vector<RankedQueue> asking;  ///< its children with asks, in order
  LeafUsers users;

  [[nodiscard]] QueueLimits limits() const {
    return {min.resources(), max.resources(), stated_capacity, accessible};
  }
};

struct Partition {
  LabelId label = kNoLabel;
  bool exclusive = true;
  bool has_limits = false;
  Amounts total;
  std::vector<std::unique_ptr<PartitionQueue>> queues;  ///< by QueueId; null until it is used
  std::map<std::vector<Amount>, std::int64_t> usable;   ///< how many nodes of each size take containers
  std::vector<Node*> reserved;                          ///< in no order
  std::size_t position = 0;                             ///< among the State's partitions

  [[nodiscard]] PartitionQueue* find(QueueId queue) const {
    return index_of(queue) < queues.size() ? queues[index_of(queue)].get() : nullptr;
  }
  [[nodiscard]] bool has_asks() const { return !queues.empty() && queues.front()->asks > 0; }
};

}  // namespace capsched::stock
