// The allocator's records. A lane is the part of a queue, user or application that concerns one label.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "allocator/ask_extras.hpp"
#include "allocator/containers.hpp"
#include "allocator/gang_lots.hpp"
#include "allocator/preemption_claims.hpp"
#include "allocator/ranking.hpp"
#include "allocator/size_classes.hpp"
#include "allocator/topology.hpp"
#include "capsched/allocator_types.hpp"
#include "core/amounts.hpp"
#include "core/user_limit.hpp"

namespace capsched::alloc {

struct App;
struct AppLane;
struct Partition;
struct Queue;
struct QueueLane;
struct User;

/// It exists while it has a count or a container.
struct Ask {
  App* app = nullptr;
  AskKey key;
  std::int64_t count = 0;
  std::int64_t proposed = 0;  ///< containers in unsettled proposals
  std::int64_t held = 0;      ///< containers, running or proposed
  ContainerList<&Container::in_ask> containers;

  // An ask that only adoption has made has no lane or size.
  AppLane* lane = nullptr;
  SizeMask size_class = 0;  ///< meaningful while something is pending
  Seat seat;
  bool packs = false;      ///< it wants a custom resource, and so the fullest node
  bool overtaken = false;  ///< at a review of starvation, and since then served only through holds
  bool contests = false;   ///< as tallied in the Contest of its label
  bool is_choosy = false;
  std::int64_t reserved = 0;  ///< nodes; see reservations.hpp
  Amounts size;
  std::unique_ptr<Preferred> preferred;
  std::unique_ptr<Holding> holding;

  std::optional<GangSpec> gang;
  Slot forming = kNoSlot;  ///< the unsettled proposal for the gang's minimum; the rest waits for it

  /// Set while the ask is out of the demand index, waiting there for something that could unblock it.
  Ranking<Ask>* parked_in = nullptr;
  Seat parking;
  std::uint64_t serial = 0;  ///< tells parked asks apart
  int rejections = 0;        ///< in a row
  Millis retry_at = 0;
  Seat borrowing;
  std::int64_t missed_loans = 0;  ///< see heartbeats.hpp

  [[nodiscard]] Rank rank() const { return {ordinal(std::int64_t{key.priority}), ordinal(key.request)}; }
  [[nodiscard]] bool is_master() const { return key == kMasterKey; }
  [[nodiscard]] std::int64_t pending() const { return std::max<std::int64_t>(0, count - proposed); }
  /// How many containers the next proposal has.
  [[nodiscard]] std::int64_t batch() const {
    return gang && gang->min > held ? std::min(gang->min - held, pending()) : 1;
  }
};

inline const Amounts& size_of(const Container& container) {
  return container.own_size ? *container.own_size : container.ask->size;
}

struct AskOrder {
  bool operator()(const AskKey& a, const AskKey& b) const {
    return std::tie(a.priority, a.request) < std::tie(b.priority, b.request);
  }
};

struct AppLane {
  App* app = nullptr;
  Partition* partition = nullptr;
  UserLane* user = nullptr;
  Seat seat;
  Ranking<Ask> asks;
  Seat borrowing;
  Ranking<Ask, 1> borrowing_asks;
};

/// Holds any sum of amounts that a host can bring about.
__extension__ using WideSum = __int128;

/// An application that waits for its admission to be reviewed: minus its priority, and its id.
using Candidate = std::pair<std::int64_t, AppId>;

/// Where an application was refused admission, and the room there that earns it another try.
struct Refusal {
  using Place = std::tuple<LabelId, QueueId, std::size_t>;  ///< the last is a resource
  Place place;
  Amount needed = 0;
  AppId app{};
  bool operator<(const Refusal& other) const {
    return std::tie(place, needed, app) < std::tie(other.place, other.needed, other.app);
  }
};

struct App {
  /// Whether its minimum counts against its queues' limits.
  [[nodiscard]] bool holds_promise() const { return admitted || (cleared && !has_gang); }
  /// Its place in its leaf's order.
  [[nodiscard]] Rank rank() const {
    if (order == AppOrder::kFifo) return {ordinal(-std::int64_t{priority}), index_of(id)};
    return {order == AppOrder::kFair ? memory : ordinal(memory_by_size()), index_of(id)};
  }
  [[nodiscard]] double memory_by_size() const;

  AppId id{};
  User* user = nullptr;
  bool runnable = true;   ///< cleared, and admitted if it has a gang
  bool cleared = false;   ///< the host does not hold it back
  bool has_gang = false;  ///< in its minimum
  bool admitted = false;
  std::int32_t priority = 0;
  AppOrder order = AppOrder::kFifo;  ///< its leaf's
  std::uint64_t memory = 0;          ///< held, over all labels
  std::size_t asking = 0;            ///< asks with something pending
  std::set<std::string> blacklist;
  std::vector<std::unique_ptr<AppLane>> lanes;
  std::map<AskKey, Ask, AskOrder> asks;
  std::vector<MinimumPart> minimum;
  std::optional<Refusal> refusal;  ///< its entry in Books::refused
};

struct UserLane {
  User* user = nullptr;
  QueueLane* leaf = nullptr;
  Amounts used;
  UsageRatio ratio = 0;
  Seat seat;     ///< among the leaf's `users`, at the rank of its first application
  Seat blocked;  ///< or else among its `blocked`
  Ranking<AppLane> apps;
  Seat limited;            ///< among its `limited_users`, while it is blocked
  std::size_t member = 0;  ///< its position in the leaf's `members`
};

/// A user in one leaf. It exists while it has an application there.
struct User {
  bool active = false;
  float weight = 1;
  std::size_t apps = 0;
  std::size_t runnable_apps = 0;
  std::size_t asking_apps = 0;
  Queue* queue = nullptr;
  std::vector<std::unique_ptr<UserLane>> lanes;
  std::string name;
};

/// Made when something first uses or asks for the label in the queue's subtree.
struct QueueLane {
  /// Whether its own max, or one below it, refuses something that is wanted and that could be in the way.
  [[nodiscard]] bool is_capped() const;
  [[nodiscard]] SizeMask limited() const;
  /// The lower of its max and its capability.
  [[nodiscard]] Amount limit(std::size_t type) const {
    return capability.size() == 0 ? max[type] : std::min(max[type], capability[type]);
  }
  /// The classes below it that would borrow.
  [[nodiscard]] SizeMask borrowers() const { return borrowing_children.mask() | borrowing_apps.mask(); }

  QueueLane* parent = nullptr;
  Partition* partition = nullptr;
  Queue* queue = nullptr;
  Amounts used;
  Amounts max;  ///< kMaxAmount in the types that are not counted
  bool accessible = false;
  bool guaranteed = false;     ///< whether its absolute capacity is above 0
  bool has_gangs = false;      ///< `gangs` has been made
  std::int64_t holds = 0;      ///< nodes held for asks below it
  double guarantee_share = 0;  ///< of the label's total
  double used_share = 0;
  Rank rank;
  SizeMask within_max = 0;  ///< and within its capability
  SizeMask within_capability = kAnySize;
  Seat seat;
  Ranking<QueueLane, 1> children;
  Seat among_capped;
  Ranking<QueueLane, 1> capped;  ///< the children that are so; kept only to predict Hadoop
  Amounts capability;  ///< of size 0 if there is none; kMaxAmount in the types that it does not name
  std::vector<WideSum> promised;  ///< by resource, the minimums admitted below it; empty until there is one

  // Leaves only.
  Ranking<UserLane, 8> users;
  bool listed = false;        ///< in Books::leaves_to_review
  bool unranked = false;      ///< in Books::unranked
  bool limits_users = false;  ///< it has ever blocked one
  bool user_limit_known = false;
  Amounts user_limit;
  UserLoad load;
  UserLimitTerms terms;
  Ranking<UserLane, 1> blocked;      ///< found over the user limit; the least usage first
  std::list<UserLimitWatch> parked;  ///< gangs that the user limit refused
  std::vector<UserLane*> members;

  // Any queue again; most never use these.
  Amounts kept;                     ///< what the `holds` are for
  std::vector<Ranking<Ask>> gangs;  ///< that its limit refused: by resource, then by the room that they need
  Seat borrowing;
  Ranking<QueueLane, 1> borrowing_children;  ///< in no useful order
  Ranking<AppLane, 1> borrowing_apps;
  Seat among_limited;
  /// What users who are over their limit want. Kept only to predict Hadoop, and only on a label.
  Ranking<QueueLane, 1> limited_children;
  Ranking<UserLane, 1> limited_users;
};

struct Queue {
  bool leaf = true;
  std::size_t active_users = 0;
  QueueId id{};
  std::vector<QueueLane*> lanes;
  std::map<std::string, User> users;
  std::map<AppId, App*> apps;
  QueueSpec spec;
  std::map<std::string, const User*> weighted_users;  ///< those of `users` whose weight is not 1
  std::uint32_t priority_rank = 0;                    ///< how many distinct priorities of queues are higher
};

struct Node {
  Partition* partition = nullptr;
  Amounts capacity;
  Amounts used;
  std::unique_ptr<Amounts> held;  ///< for claims, whether or not it is free yet; null if nothing is
  ContainerList<&Container::on_node> containers;
  Seat among_emptiest;
  Seat among_fullest;
  std::uint32_t name_rank = 0;
  NodeId id{};
  NodeState state = NodeState::kRunning;
  bool closed = false;     ///< it has a reserver, or a holder and holds are not lifted
  Ask* holder = nullptr;   ///< the starved ask that it is held for
  std::size_t domain = 0;  ///< in Books::topology, while there is one
  std::string name;
  std::string rack;
  Ask* reserver = nullptr;
  Seat among_held;
  Seat among_spare_emptiest;
  Seat among_spare_fullest;
};

/// The nodes that keep containers.
struct RackDirectory {
  std::map<std::string, std::vector<Node*>> nodes;
  std::int64_t size = 0;
};

/// The pending asks on a label that take nodes as they report, other than masters.
struct Contest {
  std::int64_t asks = 0;
  std::int64_t choosy = 0;  ///< with a preference or a blacklist
  WideSum containers = 0;
  std::map<std::vector<Amount>, std::int64_t> by_size;
  bool operator==(const Contest&) const = default;
};

/// One label's nodes and queue lanes.
struct Partition {
  Partition(LabelId id, const ResourceCalculator& shares)
      : label(id), total(shares.types()), sizes(shares.counted()) {}

  [[nodiscard]] QueueLane* root() const { return lanes.empty() ? nullptr : lanes.front().get(); }

  LabelId label;
  Amounts total;
  SizeClasses sizes;
  Ranking<Node, 1> emptiest;  ///< the usable nodes, each with the classes that fit on it
  Ranking<Node, 1> fullest;   ///< the same, kept once an ask `packs`
  bool packs = false;
  bool predicts_hadoop = false;  ///< as in the settings
  /// If so, the classes that can be in the way: all that an ask other than a gang has had.
  SizeMask obstructing = 0;
  Ranking<Ask> parked;                            ///< gangs that found no room, by the memory that they need
  std::vector<std::unique_ptr<QueueLane>> lanes;  ///< by queue; null until needed
  std::vector<QueueLimits> limits;                ///< by queue; empty until set
  GangWatches watches;
  std::int64_t nodes = 0;  ///< that keep containers
  std::int64_t turns = 0;  ///< won by asks for this label
  Ranking<Ask> delayed;  ///< asks that found only nodes that they may not take, by the turn that changes that
  std::vector<NodeId> freed;      ///< nodes that those have yet to be shown
  std::set<std::string> shunned;  ///< see shunning.hpp
  bool shunned_stale = false;

  bool borrows = false;             ///< it is the one without a label, and has had a lender
  bool masters_borrow = false;      ///< as in the settings, once it borrows
  Partition* lends_to = nullptr;    ///< that one, if this is non-exclusive
  Ranking<Node, 1> spare_emptiest;  ///< a lender's nodes, each with the borrower's classes that fit on it
  Ranking<Node, 1> spare_fullest;

  // Only to predict Hadoop; see reporting.hpp.
  Contest contest;
  std::size_t next_report = 0;                             ///< a node's id
  std::vector<Node*> reserved;                             ///< the oldest first
  bool ended = false;                                      ///< a container has ended since the last decision
  Millis quiet_from = std::numeric_limits<Millis>::min();  ///< the patience after the last end

  bool churned = false;  ///< a container has ended since the last review of starvation
  Millis next_review = std::numeric_limits<Millis>::min();
  std::uint64_t next_winner = 0;  ///< its number in a review that has found nobody yet; else 0

  // Work that is put off until the next decision, so that a batch of changes pays for it once.
  bool lanes_stale = false;
  bool nodes_stale = false;
  bool room_grew = false;
};

inline SizeMask QueueLane::limited() const {
  return partition->label == kNoLabel ? 0 : limited_children.mask() | limited_users.mask();
}

inline bool QueueLane::is_capped() const {
  const SizeMask refused = partition->obstructing & within_capability & ~within_max;
  return accessible &&
         (!capped.empty() || (refused != 0 && (refused & (children.mask() | users.mask() | limited())) != 0));
}

struct Books {
  explicit Books(const AllocatorSettings& given)
      : settings(given),
        shares(given.calculator, given.minimum_allocation, given.resource_types),
        cluster_total(given.resource_types),
        rough_total(given.resource_types),
        all_capacity(given.resource_types) {}

  [[nodiscard]] Partition* find(LabelId label) const {
    const auto at = labels.find(label);
    return at == labels.end() ? nullptr : at->second;
  }
  [[nodiscard]] Node* find(NodeId node) const {
    return index_of(node) < nodes.size() ? nodes[index_of(node)].get() : nullptr;
  }
  [[nodiscard]] App* find(AppId app) const {
    const auto at = apps.find(app);
    return at == apps.end() ? nullptr : at->second.get();
  }

  AllocatorSettings settings;
  ResourceCalculator shares;
  std::vector<Queue> queues;
  std::vector<std::unique_ptr<Partition>> partitions;
  std::map<LabelId, Partition*> labels;
  std::vector<std::unique_ptr<Node>> nodes;
  std::map<AppId, std::unique_ptr<App>> apps;
  ContainerTable containers;
  std::optional<Topology> topology;  ///< built when a gang needs it

  Amounts cluster_total;  ///< over all labels, as of the last refresh
  Amounts rough_total;    ///< near that; blocked users are ranked in shares of it, so one node moves none
  Amounts all_capacity;   ///< of all nodes, whatever their state
  Amounts largest_node;   ///< the most of each resource on one of those; of size 0 until the next refresh
  bool stale = false;     ///< something waits for refresh()
  bool names_stale = false;
  std::vector<QueueLane*> unranked;          ///< leaves whose usage has fallen since their path was ranked
  std::vector<QueueLane*> leaves_to_review;  ///< their user limit may have stopped binding
  Ranking<Ask> backing_off;                  ///< by the time of the next try
  std::vector<Partition*> lenders;
  struct Round {
    LabelId label = kNoLabel;
    std::int64_t beats = 0;  ///< how many of its nodes have reported
  } round;                   ///< see heartbeats.hpp
  LocalityDelay locality_delay;
  std::optional<RackDirectory> racks;                                 ///< built when a preference needs it
  std::map<std::string, std::map<std::uint64_t, Ask*>> asks_by_rack;  ///< that are pending and watch it
  Ranking<Ask> delays;              ///< by the time when a further node will do
  Ranking<Node> holds;              ///< by the time when they lapse
  std::set<NodeId> holds_to_check;  ///< held nodes that have room, or where a container has ended
  std::set<Candidate> candidates;
  std::set<Refusal> refused;
  Claims claims;
  std::uint64_t asks_made = 0;
  std::uint64_t admissions = 0;
  Millis now = 0;  ///< of the last decision
};

}  // namespace capsched::alloc
