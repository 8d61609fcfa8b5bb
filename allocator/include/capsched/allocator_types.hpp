// What a host tells the allocator, and what it gets back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "capsched/ids.hpp"
#include "capsched/node_state.hpp"
#include "capsched/resources.hpp"

namespace capsched {

/// The host's time, in milliseconds from any start. It should not go backwards.
using Millis = std::int64_t;

/// The host's choice. Keep them small and dense: they index a table.
enum class NodeId : std::uint32_t {};
/// The host's choice. They give the order of submission: the smaller id is the older application.
enum class AppId : std::uint64_t {};
/// The allocator's choice. Never 0 and never reused.
enum class ContainerId : std::uint64_t {};
/// The allocator's choice. Never 0 and never reused.
enum class ProposalId : std::uint64_t {};

struct AllocatorSettings {
  static constexpr std::size_t kMaxResourceTypes = 64;
  static constexpr std::size_t kMaxLabels = 10'000;
  static constexpr std::size_t kMaxNodes = 1'000'000;
  /// Levels of the queue tree, and parts of a rack path.
  static constexpr std::size_t kMaxDepth = 1'000;
  /// Containers that run or are proposed at one time.
  static constexpr std::size_t kMaxContainers = 4'000'000;
  /// The most of one resource in a container, in all nodes together, and in use on one label.
  static constexpr Amount kMaxAmount = Amount{1} << 61;

  std::size_t resource_types = 2;  ///< memory, vcores and the custom types
  Calculator calculator = Calculator::kMemoryOnly;
  Resources minimum_allocation{1024, 1};  ///< user limits are multiples of it
  /// Selects the model of Hadoop's own Capacity Scheduler, which docs/stock.md describes. It fills or
  /// reserves nodes as they heartbeat, so call decide() at each next_wake_up(). Like Hadoop, it knows no
  /// gangs, capabilities, lending limits or `patience`. It leaves room idle, so a host that runs a cluster
  /// has little use for it.
  bool predicts_hadoop = false;
  /// The starvation threshold: an ask that is overtaken for this long gets a node reserved, and a gang
  /// gets room held. With 0 neither does.
  Millis patience = 5'000;
  /// Whether an AM without a label may borrow the nodes of a non-exclusive one, as other asks do.
  bool masters_borrow = false;
};

/// How long an ask waits for the nodes that it prefers, in Hadoop's unit: missed heartbeats of any node.
/// Those are taken to come evenly, and no delay lasts longer than one `heartbeat`.
struct LocalityDelay {
  std::int32_t node = 40;  ///< node-locality-delay: before another node of a preferred rack will do
  /// rack-locality-additional-delay: then, before any node will do. If negative, the whole delay is the
  /// ask's count times the share of the cluster that it names.
  std::int32_t rack_additional = -1;
  bool rack_resets = true;   ///< rack-locality-full-reset: a kRack container restarts the wait, as kNode does
  Millis heartbeat = 1'000;  ///< from one of a node's heartbeats to its next; 0 to an hour
};

enum class StockRelease : std::uint8_t { k33, k34, k35 };

/// How stock Hadoop offers nodes. Only AllocatorSettings::predicts_hadoop reads it.
struct StockScheduling {
  StockRelease release = StockRelease::k35;
  bool multiple_assignments = true;  ///< per-node-heartbeat.multiple-assignments-enabled
  std::int32_t assignments_per_heartbeat =
      100;                                    ///< per-node-heartbeat.maximum-container-assignments; -1: any
  std::int32_t off_switch_per_heartbeat = 1;  ///< per-node-heartbeat.maximum-offswitch-assignments
  /// With asynchronous scheduling, every node is offered once in this time, for one container, and heartbeats
  /// offer none. 1 ms to an hour.
  std::optional<Millis> asynchronous_interval;
  bool continue_looking = true;  ///< reservations-continue-look-all-nodes
};

enum class AppOrder : std::uint8_t {
  kFifo,        ///< the highest priority first, then the oldest application
  kFair,        ///< the one that holds the least memory, over all labels, first
  kFairBySize,  ///< the same, with that divided by log2(1 + the memory that it holds and asks for)
};

struct QueueSpec {
  std::string path;             ///< unique; it identifies the queue from one table to the next
  QueueId parent = kRootQueue;  ///< an earlier entry of the table; ignored for the root

  // The rest applies to leaves.
  AppOrder order = AppOrder::kFifo;
  float minimum_user_limit_percent = 100;
  float user_limit_factor = 1;  ///< -1: a user may reach the queue's max
  /// Multiplies a user's limit. Finite and not negative; 1 for a user who is not listed.
  std::map<std::string, float> user_weights;

  /// Of any queue. Among siblings on the same side of their guarantee, the higher goes first.
  std::int32_t priority = 0;

  /// Of a leaf. False for Hadoop 3.3, where the factor applies even if it is -1 or the leaf has no guarantee.
  bool may_lift_user_limit_factor = true;
  /// Of a leaf. Under predicts_hadoop, the nearer an ask is to it, the more slowly it reserves spare nodes.
  Resources maximum_allocation{8192, 4};
  /// Of a leaf. Stock preemption spares its AMs while they hold at most this share of its guarantee.
  float am_share = 0.1F;

  bool operator==(const QueueSpec&) const = default;
};

/// A hard cap on what a queue's subtree uses of one resource, whether or not the calculator counts it.
struct ResourceCap {
  std::size_t resource = kMemory;
  Amount most = 0;
};

/// One queue's effective capacities on one label.
struct QueueLimits {
  Resources min;
  Resources max;
  /// Hadoop's absolute capacity, 0 to 1. Siblings with 0 are served last, and the larger wins a tie.
  /// Left out, it is min's share of the label's total.
  std::optional<float> absolute_capacity;
  bool accessible = true;  ///< whether the queue may use the label at all
  std::vector<ResourceCap> capability;
  /// The part of its guarantee that it does not lend: what its subtree does not use of this stays free.
  Resources unlent;
};

struct LimitsUpdate {
  QueueId queue{};
  QueueLimits limits;
};

struct NodeSpec {
  std::string name;                    ///< breaks ties
  std::string rack = "/default-rack";  ///< its topology domains, outermost first
  LabelId label = kNoLabel;
  Resources capacity;
  NodeState state = NodeState::kRunning;
  /// Under predicts_hadoop it heartbeats at this time, which is not negative, and at every multiple of
  /// LocalityDelay::heartbeat before and after. Left out, nodes are spread evenly by their ids.
  std::optional<Millis> heartbeat_offset;
};

enum class TopologyMode : std::uint8_t {
  kNone,  ///< nodes are chosen as for any container
  kSoft,  ///< the lowest domain that fits
  kHard,  ///< the same, but never above `tier`
};

struct GangSpec {
  /// While fewer than this many of the ask's containers run, the missing ones (at most the ask's count)
  /// start at once or not at all. Lower it as containers finish, if they need no replacement.
  std::int64_t min = 0;
  TopologyMode mode = TopologyMode::kNone;
  int tier = 0;  ///< the ceiling of kHard; a rack is tier 1
  /// Above 0, the gang is split into parts of this many containers, each in one domain at or below
  /// `subgroup_tier`.
  std::int64_t subgroup_size = 0;
  int subgroup_tier = 0;
  bool operator==(const GangSpec&) const = default;
};

/// Containers without which an application cannot work: its AM, or a gang's `min`.
struct MinimumPart {
  Resources size;  ///< of one container, already normalised
  LabelId label = kNoLabel;
  std::int64_t count = 1;
  bool gang = false;
  GangSpec topology;  ///< of a gang: the domains that it needs; its `min` is not read
};

struct AppSpec {
  QueueId queue{};  ///< a leaf
  std::string user;
  /// False while the host holds the application back, as for the AM limit. It then gets nothing, but,
  /// as in Hadoop, its asks keep its user active if that user has a runnable application in the leaf.
  bool runnable = true;
  std::int32_t priority = 0;  ///< the higher goes first in a kFifo leaf, and is admitted first in any
  /// With a gang in it, the application gets nothing until it is admitted. From then on its queues keep
  /// this much of their limits from later gangs, so lower it as containers finish for good.
  std::vector<MinimumPart> minimum;
  /// True admits it untested, as after a restart. False never takes an admission back.
  bool admitted = false;
  /// Names of nodes, and whole rack paths, where it gets no new container.
  std::set<std::string> blacklist;
};

/// Names an ask within its application. Asks are served in this order: the smaller first.
struct AskKey {
  std::int32_t priority = 0;
  std::int64_t request = 0;
  bool operator==(const AskKey&) const = default;
};

/// The ask of an ApplicationMaster. It takes no node of another label unless `masters_borrow`, no reserved
/// node waits for it to end, and preemption takes it last, with all its application's containers.
inline constexpr AskKey kMasterKey{INT32_MIN, 0};

struct RackPreference {
  std::int64_t count = 0;
  bool relax = true;  ///< false: of this rack, only the preferred nodes will do
  bool operator==(const RackPreference&) const = default;
};

/// Where an ask would like its containers, as YARN says it. Like the ask's own count, these include
/// unsettled proposals; a confirmed one lowers the counts that its Locality names.
struct Preferences {
  /// By name. As in YARN, a node is preferred only while its rack has a count too.
  std::map<std::string, std::int64_t> nodes;
  std::map<std::string, RackPreference> racks;  ///< by whole rack path
  bool relax = true;                            ///< false: no other rack will do, however long it waits
  bool operator==(const Preferences&) const = default;
};

/// Which of an ask's counts a container meets.
enum class Locality : std::uint8_t {
  kNode,      ///< its node's, its rack's and the ask's own
  kRack,      ///< its rack's and the ask's own
  kAnywhere,  ///< only the ask's own
};

struct AskSpec {
  Resources size;  ///< of one container, already normalised
  LabelId label = kNoLabel;
  /// How many more containers are wanted, unsettled proposals included. Each confirmed one lowers it.
  std::int64_t count = 0;
  std::optional<GangSpec> gang;
  std::optional<Preferences> prefer;  ///< not for a gang
};

struct ContainerSpec {
  AppId app{};
  AskKey ask;
  NodeId node{};
  Resources size;
};

struct RunningContainer {
  ContainerId id{};
  ContainerSpec spec;
};

struct ProposedContainer {
  ContainerId id{};
  NodeId node{};
};

/// One container, or the part of a gang that must start together.
struct Proposal {
  ProposalId id{};
  AppId app{};
  AskKey ask;
  std::span<const ProposedContainer> containers;
  Locality locality = Locality::kAnywhere;
  bool borrowed = false;  ///< the ask has no label, and its node a non-exclusive one
  /// For a waiting gang's sake it passes its user's share among the active users, though not the highest that
  /// the user limit can be. Hadoop's own test of the user limit would refuse it.
  bool passes_user_share = false;
  /// Its ask wants containers beyond this and the proposals before it. If not set, Allocator::count_of()
  /// tells.
  bool ask_wants_more = false;
};

/// Room that is held until a gang fits in it, or a large container that reservations have failed.
struct GangHold {
  AppId app{};
  AskKey ask;
  std::vector<NodeId> nodes;  ///< one for each container
  Millis since = 0;
  Millis until = 0;  ///< when it is planned anew, or let go
};

/// The comments say what Wait's `resource`, `needed`, `used` and `limit` hold. Those not named are 0.
enum class WaitCause : std::uint8_t {
  kNotRunnable,     ///< the host holds the application back
  kBackingOff,      ///< a proposal was rejected; limit: the time of the next try
  kNoLabelAccess,   ///< `queue` may not use the label
  kNoUsableNode,    ///< no node of the label takes containers
  kLargerThanNode,  ///< no usable node is large enough; resource, needed, limit: the closest node's size
  kUserLimit,       ///< resource; used by the user; limit; needed: a gang's total, or one container
  kQueueMaximum,    ///< resource; needed; used by `queue`; limit: its max
  kNodesFull,       ///< no node has room; resource, needed, limit: the most that a node has free
  kGangDoesNotFit,  ///< needed: containers; limit: how many fit in the best `domain`
  kRoomKept,        ///< room is kept for an ask in the leaf `ahead`; the numbers are that ask's kQueueMaximum
  kStalled,         ///< the same, but Hadoop proposes that ask at every heartbeat, and nobody else is tried
  kNodesReserved,   ///< Hadoop has reserved its room for an ask in the leaf `ahead`
  kContainerLimit,  ///< needed, used and limit: containers, against kMaxContainers
  kNextDecision,    ///< nothing: the ask can be served; under predicts_hadoop, as nodes heartbeat
  kCapability,      ///< resource; needed; used by `queue`; limit: its capability
  /// Not admitted. resource; needed: its minimum; used: the minimums admitted in `queue`; limit: its max
  kAdmissionMaximum,
  kAdmissionCapability,  ///< the same, but limit: its capability
  /// Not admitted. resource; needed: its minimum; limit: the highest that its user's limit can be
  kAdmissionUserLimit,
  kBlacklisted,  ///< only nodes on its blacklist have room
  /// Only nodes that it does not prefer have room. used: how long it has waited for the others, and
  /// limit: how long it will, in milliseconds; needed: the Locality of the best of those nodes
  kLocalityDelay,
  kPreferredNodesFull,  ///< only nodes that `relax` rules out have room; limit: usable nodes that would do
  kClearingNodes,  ///< nodes are reserved for it; resource, needed; used: how many; limit: the most free on
                   ///< one
  kNodesHeld,      ///< only nodes reserved for larger containers have room; used: how many
  /// Its own label cannot serve it, and non-exclusive `label` has room, but its user is over the limit there.
  /// The numbers are those of kUserLimit.
  kBorrowingUserLimit,
  /// Room is being cleared for it. needed: its containers that have a claim; used: their victims that still
  /// run; limit: the earliest time for the first of them to start
  kPreempting,
  /// It would fit, but for room that preemption keeps for `queue`. resource; needed; used: the free room kept
  kRoomHeld,
  /// The room that is left is kept by the lending limit of `queue`, or of that one above all. resource;
  /// needed; used: the free room that is kept; limit: what is left for others
  kLendingLimit,
  /// Not admitted. resource; needed: its minimum; used: what other queues do not lend, `queue` above all;
  /// limit: what that leaves
  kAdmissionLendingLimit,
  /// Not admitted: `gang` fits no domain even when empty. needed: containers; limit: how many fit in the
  /// best `domain`; used: 1 if that is for its own AM's sake
  kAdmissionNoDomain,
  /// It may preempt, but containers that end by themselves are expected to make its room. limit: the time
  /// from which that is no longer counted on
  kAwaitingTurnover,
  /// Room is held for the gang in `domain`. needed: containers; used: how many fit there by now; limit: how
  /// many nodes it is on
  kHoldingRoom,
  /// It would start, but for room that is held for the gangs of `apps`; `queue` is the first one's leaf
  kHeldForGang,
  kAmInTheWay,  ///< on any node that has room, the AM would leave no domain for a gang of `apps`
};

/// The nodes that are of no use to a gang, each under the first cause that applies.
struct NodesLeftOut {
  std::int64_t other_label = 0;
  std::int64_t not_running = 0;
  std::int64_t too_small = 0;  ///< for one container, even when empty
  std::int64_t full = 0;
  std::int64_t outside_domain = 0;  ///< they have room, but not in the best domain
  std::int64_t blacklisted = 0;     ///< they have room, wherever they are
  bool operator==(const NodesLeftOut&) const = default;
};

/// Why an ask waits.
struct Wait {
  AskKey ask;
  LabelId label = kNoLabel;
  std::int64_t containers = 0;  ///< how many wait
  WaitCause cause = WaitCause::kNextDecision;
  QueueId queue{};  ///< the queue whose rule binds, or else the application's leaf
  std::size_t resource = kMemory;
  Amount needed = 0;
  Amount used = 0;
  Amount limit = 0;
  std::string domain;     ///< a rack path or a part of one; empty if no domain is at or below the ceiling
  NodesLeftOut left_out;  ///< for kGangDoesNotFit
  QueueId ahead{};        ///< for kRoomKept, kStalled and kNodesReserved
  /// The first few that are in its way. For kAdmissionMaximum and kAdmissionCapability, they are those with
  /// the largest minimums.
  std::vector<AppId> apps;
  std::optional<GangSpec> gang;  ///< for kAdmissionNoDomain
};

/// What stock Hadoop's heartbeats have left behind in a leaf. Its AM limit is a share of `limit`.
struct LeafVisit {
  std::uint64_t visits = 0;  ///< it rises when a node is offered to the leaf's applications
  Resources limit;           ///< what the leaf's parent let it grow to, the last time
};

/// All that the host has said and confirmed. Unsettled proposals, back-offs, the time that asks have
/// waited, the ages of containers, reservations and holds are no part of it.
struct AllocatorSnapshot {
  struct Label {
    LabelId id{};
    std::vector<QueueLimits> limits;
  };
  struct Node {
    NodeId id{};
    NodeSpec spec;
  };
  struct Ask {
    AskKey key;
    AskSpec spec;
  };
  struct App {
    AppId id{};
    AppSpec spec;
    std::vector<Ask> asks;
  };

  AllocatorSettings settings;
  std::vector<QueueSpec> queues;
  std::vector<Label> labels;
  std::vector<Node> nodes;
  std::vector<App> apps;
  std::vector<RunningContainer> containers;
  std::uint64_t containers_issued = 0;  ///< keeps the rebuilt allocator from reusing an id
  std::set<LabelId> non_exclusive;
  LocalityDelay locality_delay;
  StockScheduling stock_scheduling;
};

}  // namespace capsched
