// The key table, sorted by what the simulator makes of each key.
#include <array>

#include "simulator/unmodelled.hpp"

namespace capsched::sim {
namespace treatments {
namespace {

using enum Key;
using enum Unmodelled::Values;

// clang-format off
constexpr std::array kModelled{
    kMinAllocationMb, kMaxAllocationMb, kMinAllocationVcores, kMaxAllocationVcores, kResourceTypes,
    kMaxAppPriority, kAmsBorrow, kAmLabel, kAclsEnabled, kSchedulerClass, kConfigurationProvider,
    kConfigurationStore, kAppNameMappings, kHeartbeatInterval, kMonitorsEnabled, kPreemptionObserveOnly,
    kPreemptionInterval, kPreemptionWait, kPreemptionPerRound, kPreemptionDeadZone, kInnerPreemption,
    kInnerPreemptionThreshold, kInnerPreemptionLimit, kInnerPreemptionOrder, kManagedLeavesInterval,
    kResourceUnits, kResourceKind, kResourceMinAllocation, kResourceMaxAllocation, kTierNames, kCapability,
    kLegacyQueueMode, kSystemMaxApplications, kGlobalQueueMaxApplications, kDefaultAmShare,
    kDefaultUserLimitPercent, kDefaultUserLimitFactor, kDefaultMaxParallelApps, kDefaultUserMaxParallelApps,
    kQueueMappings, kMappingsOverride, kMappingRuleFormat, kMappingRuleJson, kMappingRuleJsonFile,
    kDefaultMaxQueueDepth, kQueueExpiration, kNodeLocalityDelay, kRackLocalityDelay, kRackLocalityFullReset,
    kUserMaxParallelApps, kQueues, kCapacity, kMaximumCapacity, kAmShare, kState, kAccessibleLabels,
    kDefaultLabel, kQueueMaxAllocation, kQueueMaxAllocationMb, kQueueMaxAllocationVcores, kPriority,
    kMaxParallelApps, kMaxLifetime, kDefaultLifetime, kAutoCreateLeaves, kAutoCreateFlexible, kSubmitAcl,
    kAdministerAcl, kUserWeight, kDisablePreemption, kDisableInnerPreemption, kAutoRemoval, kMaxManagedLeaves,
    kFailPastParentCapacity, kMaxFlexibleChildren, kMaxQueueDepth, kManagedTemplate, kFlexibleTemplate,
    kFlexibleLeafTemplate, kFlexibleParentTemplate, kAllowZeroSum, kUserLimitPercent, kUserLimitFactor,
    kMaxApplications, kDefaultAppPriority, kSizeBasedWeight, kPriorityAcl,
};

constexpr std::array kWithoutBearing{
    // The cluster file gives the nodes, their racks and their labels, and events give their states.
    kNodeMemory, kNodeVcores, kIncludedNodes, kExcludedNodes, kNodeExpiry, kSkipNodeMultiplier,
    kPortInNodeName, kRackMapping, kRackScript, kRackTable, kLabelsEnabled, kLabelsSource, kLabelsStore,
    kLabelsProvider,
    // A workload gives groups and sizes itself, and asks only for guaranteed containers without constraints.
    kGroupMapping, kProfilesEnabled, kProfilesFile, kConstraintsHandler, kConstraintsRetries,
    kConstraintsAlgorithm, kConstraintsIterator, kConstraintsPlacers, kConstraintsCommitters, kOpportunistic,
    kOpportunisticNodes, kOpportunisticPerHeartbeat, kDistributedScheduling, kQueuingOrder,
    kQueuingSortInterval, kQueuingDeviation, kQueuingLeastLength, kQueuingMostLength, kQueuingLeastWait,
    kQueuingMostWait,
    // Its AMs launch what they get at once, resize nothing, and do not fail.
    kAmBlacklisting, kAmBlacklistLimit, kAllocationExpiry, kAutoUpdateContainers,
    kAutocorrectAllocation,
    // No ResourceManager restarts in a run, and only its events refresh the queues.
    kHaEnabled, kRecoveryWait, kFailFast, kAutoRefreshInterval,
    // These decide no submission and no allocation.
    kAdminAcl, kUserMetrics, kPluginNativeDir, kPluginMarkerDir, kPluginAuditInterval,
    // These only tune what an unmodelled key turns on.
    kPreemptionBalanceWait, kPriorityPreemptionDelay, kPriorityPreemptionMoves, kHeartbeatLeast,
    kHeartbeatMost, kHeartbeatSpeedup, kHeartbeatSlowdown, kSkipReservedNodes, kMultiNodePolicyClass,
    kMultiNodeSortInterval, kMultiNodePolicies, kDefaultMultiNodePolicy, kMultiNodePolicy,
    kWorkflowPrioritiesOverride, kWorkflowTag, kTagPlacementUsers, kTagsLowerCase, kPreprocessorFile,
    kReservationsEnabled, kReservationSystem, kPlanFollower, kPlanStep, kReservationPeriod, kReserveEarly,
    kReserveSmoothness, kReservationAclsEnabled, kReservationWindow, kAverageCapacity, kInstantCapacity,
    kReservationPolicy, kReservationAgent, kReservationPlanner, kEnforcementWindow, kMoveOnExpiry,
    kShowReservations, kSubmitReservationsAcl, kListReservationsAcl, kAdministerReservationsAcl,
};
// clang-format on

constexpr std::array kUnmodelled = std::to_array<Unmodelled>({
    {kPreemptionPace, "the pace of preemption", kAny, true},
    {kPreemptionForReserved, "preemption for reserved containers", kNotDefault, true},
    {kPreemptionCountsReserved, "the further share for a queue with reserved containers", kNotDefault, true},
    {kPreemptionConservative, "conservative preemption between queues", kNotDefault, true},
    {kInnerPreemptionConservative, "the choice of conservative preemption within a queue", kNotDefault, true},
    {kPreemptionBalances, "preemption that balances queues above their guarantees", kNotDefault, true},
    {kPriorityPreemption, "preemption for queue priorities", kNotDefault, true},
    {kLazyPreemption, "lazy preemption", kNotDefault, true},
    {kOffSwitchPerHeartbeat, "the pace of heartbeats"},
    {kAssignmentsPerHeartbeat, "the pace of heartbeats"},
    {kMultipleAssignments, "the pace of heartbeats"},
    {kHeartbeatScaling, "the pace of heartbeats"},
    {kAsynchronous, "how often the scheduler looks at a node"},
    {kAsynchronousThreads, "how often the scheduler looks at a node"},
    {kAsynchronousBacklog, "how often the scheduler looks at a node"},
    {kAsynchronousInterval, "how often the scheduler looks at a node"},
    {kLookPastReservations, "keeping an application to its reserved nodes"},
    {kMultiNodeEnabled, "multi-node placement"},
    {kAppPlacementAllocator, "the class that picks nodes"},
    {kEnforcedLabels, "enforced partitions"},
    {kExclusivePartitions, "enforced partitions"},
    {kReservable, "the reservation system"},
    {kWorkflowPriorities, "priorities by workflow tag"},
    {kTagPlacement, "placement by tag"},
    {kPreprocessor, "placement by the submitting host"},
    {kStaticGroups, "groups other than the workload's"},
    {kAuthorizer, "the class that judges access"},
    {kPluginMode, "the plugin's mode, and applies capabilities and gangs"},
    {kPluginDrill, "the plugin's rehearsed failure"},
    {kResourceCalculator, "a class that is not Hadoop's", kOwnClass},
    {kMonitorPolicies, "a class that is not Hadoop's", kOwnClass},
    {kPlacementRules, "a class that is not Hadoop's", kOwnClass},
    {kOrderingPolicy, "a class that is not Hadoop's", kOwnClass},
    {kManagementPolicy, "a class that is not Hadoop's", kOwnClass},
});

}  // namespace
}  // namespace treatments

std::span<const Key> modelled_keys() { return treatments::kModelled; }

std::span<const Unmodelled> unmodelled_keys() { return treatments::kUnmodelled; }

std::span<const Key> keys_without_bearing() { return treatments::kWithoutBearing; }

}  // namespace capsched::sim
