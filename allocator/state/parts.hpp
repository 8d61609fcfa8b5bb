// The parts of the records that change with every container, by the class that owns them.
//
// The indexes' entries lie in the records, not in side tables, since a search's time goes to cache misses.
#pragma once

#include <boost/container/static_vector.hpp>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "allocator/base/sibling_order.hpp"
#include "allocator/base/size_classes.hpp"
#include "allocator/state/containers.hpp"
#include "capsched/allocator_types.hpp"
#include "core/user_limit.hpp"

namespace capsched::alloc {

struct PartitionApp;
struct PartitionQueue;

/// Owns usage and pending counts. Usage includes unsettled proposals.
class Ledger;

struct AskCounts {
  std::int64_t count = 0;      ///< as the host has stated it, less the proposals confirmed since
  std::int64_t proposed = 0;   ///< containers in unsettled proposals
  std::int64_t allocated = 0;  ///< containers, running or proposed
  ContainerList<&Container::in_ask> containers;
  Slot forming = kNoSlot;            ///< the unsettled proposal for the gang's minimum; the rest waits for it
  bool has_had_other_sizes = false;  ///< a container of it has had a size of its own
};

/// The counts that a proposal has met. A node may change its name or rack before that is settled.
struct Match {
  Locality locality = Locality::kAnywhere;
  std::string node;
  std::string rack;
};

struct PreferenceCounts {
  Preferences left;            ///< the host's counts less the open proposals, so some may be negative
  std::map<Slot, Match> open;  ///< by unsettled proposal
};

struct AppUsage {
  bool runnable = false;        ///< the host does not hold it back, and it is admitted
  std::int32_t containers = 0;  ///< running or proposed
  std::uint64_t memory = 0;     ///< held, over all labels
  std::size_t asking = 0;       ///< asks with something pending
};

struct UserActivity {
  bool active = false;  ///< it has a runnable application, and one that asks
  std::size_t runnable_apps = 0;
  std::size_t asking_apps = 0;
};

struct LeafActivity {
  bool operator==(const LeafActivity&) const = default;

  std::size_t active_users = 0;
  std::size_t runnable_users = 0;  ///< who have a runnable application
  std::size_t runnable_apps = 0;
  std::size_t asking_apps = 0;
};

struct UserUsage {
  Amounts used;
  UsageRatio ratio = 0;
};

struct LeafUsage {
  UserLoad load;             ///< read it through Ledger::load()
  bool ratios_known = true;  ///< its users' ratios are of the label's present total
  bool user_limit_known = false;
  Amounts user_limit;
};

struct PartitionTotal {
  Amounts followed;  ///< what shares are of
  Amounts drift;     ///< what containers on decommissioning nodes have added to it or taken from it since
};

struct NodeUsage {
  Amounts used;
  ContainerList<&Container::on_node> containers;
};

/// Owns the room that is kept from ordinary asks without being in use.
class ReservedRoom;

struct NodeReserve {
  bool whole = false;        ///< the node takes no ordinary container
  bool unannounced = false;  ///< the indexes have not heard of a change below yet
  bool any = false;          ///< one of those may be there
  // Each is null if there is none.
  std::unique_ptr<const Amounts> claimed;   ///< by preemption, whether or not it is free yet
  std::unique_ptr<const Amounts> held;      ///< the same, for gangs
  std::unique_ptr<const Amounts> stopping;  ///< what released containers still take
};

struct QueueReserve {
  void add(const Amounts& size, Amount sign) {
    if (containers == 0) headroom = Amounts(size.size());
    headroom.add(size, sign);
    if ((containers += sign) == 0) headroom = {};
  }
  bool operator==(const QueueReserve&) const = default;

  std::int64_t containers = 0;
  Amounts headroom;  ///< what those are to use; of size 0 if there are none
};

/// What is held under a user's limit.
struct UserReserve {
  QueueReserve room;
  std::vector<const Amounts*> sizes;  ///< of each gang's containers
};

/// Owns the nodes that are reserved for starved asks.
class Reservations;

struct AskStarvation {
  bool overtaken = false;     ///< at a review, and since then served only through reservations
  bool has_reserved = false;  ///< nodes, since it last had nothing pending
};

/// Owns the list of the asks that may get room held.
class HoldReview;

/// Owns what lending limits keep free.
class Lending;

/// Of a queue that has a lending limit, or that is above one.
struct KeptRoom {
  Amounts unlent;        ///< its own or, if that is more, its children's
  Amounts unlent_below;  ///< its children's
  Amounts idle;          ///< of `unlent`, what is kept free
  Amounts idle_below;    ///< its children's
};

struct PartitionLending {
  bool any = false;  ///< a queue keeps some of its guarantee
  bool stale = false;
};

/// Owns the order of nodes.
class NodeIndex;

template <class Part>
struct ByLoad {
  Part emptiest;
  Part fullest;
};

struct NodeEntries {
  std::uint32_t name_rank = 0;
  ByLoad<IndexEntry> own;
  ByLoad<IndexEntry> lent;
};

struct NodeOrders {
  /// The usable nodes, each with the classes that fit on it. `fullest` is kept once an ask `packs`.
  ByLoad<Ranking<Node, 1>> own;
  bool packs = false;
  bool stale = false;
  /// Of a non-exclusive label: the same, with the classes of the asks that have no label.
  ByLoad<Ranking<Node, 1>> lent;
};

/// Owns the order of queues, users, applications and asks.
class DemandIndex;

/// Asks that are out of the demand index, and wait there for something that could unblock them.
using WaitList = Ranking<Ask>;

struct AskEntries {
  SizeMask size_class = 0;  ///< meaningful while something is pending
  IndexEntry entry;
  const WaitList* parked_in = nullptr;
  bool backing_off = false;  ///< that is the list of rejected asks
  int rejections = 0;        ///< in a row
  IndexEntry parking;
};

struct AppEntries {
  IndexEntry entry;
  IndexEntry front;  ///< in its leaf's `fronts`
  Ranking<Ask> asks;
};

struct UserEntries {
  using Fronts = boost::container::static_vector<const PartitionApp*, 8>;

  Ranking<PartitionApp> apps;
  /// Those that stand for it in its leaf: each with the classes that it is the user's first to want. If there
  /// is no room for all, the last takes the rest of the classes too.
  Fronts fronts;
};

struct QueueEntries {
  double used_share = 0;       ///< of the label's total
  double held_share = 0;       ///< the same, of what is held for its gangs
  double served_at = 1;        ///< the share at which it counts as served in full
  std::uint64_t standing = 0;  ///< the part of its rank that usage does not move
  Rank rank;
  SizeMask within_limit = 0;    ///< the classes that its max and its capability have room for
  bool keeps_headroom = false;  ///< as PartitionQueue::keeps_headroom()
  bool unranked = false;        ///< its usage has changed since its path was ranked
  Ticket ticket = 0;            ///< of its parent's `children`
  IndexEntry entry;
  SiblingOrder<PartitionQueue> children;
  Ranking<PartitionApp, 8> fronts;  ///< of its users
};

struct PartitionDemand {
  SizeClasses sizes;
  bool stale = false;  ///< its queues wait for the next refresh
};

/// Owns the note of which queues' records are up to date.
class QueueRefresh;

struct RefreshMarks {
  bool watched = false;  ///< each refresh keeps its records up to date
  bool due = false;      ///< the next one goes over them
};

/// Owns the users that were found over their limit.
class BlockedUsers;

struct LeafBlocked {
  bool ever = false;
  bool to_review = false;
  Ranking<PartitionUser, 1> users;  ///< the least usage first
};

/// Owns the nodes and racks that every competing application has blacklisted.
class CommonBlacklist;

struct CommonNames {
  std::set<std::string> names;
  bool stale = false;
};

}  // namespace capsched::alloc
