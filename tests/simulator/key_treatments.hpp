// The keys that the simulator gives no warning for. With unmodelled_keys(), they are the whole key table.
#pragma once

#include <array>

#include "config/keys.hpp"

namespace capsched::sim::treatments {

using enum Key;

// clang-format off
inline constexpr std::array kModelled{
    kMinAllocationMb, kMaxAllocationMb, kMinAllocationVcores, kMaxAllocationVcores, kResourceTypes,
    kMaxAppPriority, kAmsBorrow, kAmLabel, kAclsEnabled, kSchedulerClass, kConfigurationProvider,
    kConfigurationStore, kAppNameMappings, kHeartbeatInterval, kMonitorsEnabled, kPreemptionObserveOnly,
    kPreemptionInterval, kPreemptionWait, kPreemptionPerRound, kPreemptionDeadZone, kPreemptionPace, kInnerPreemption,
    kInnerPreemptionThreshold, kInnerPreemptionLimit, kInnerPreemptionOrder, kManagedLeavesInterval,
    kResourceUnits, kResourceKind, kResourceMinAllocation, kResourceMaxAllocation, kTierNames, kCapability,
    kLendingLimit,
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
    kMaxApplications, kDefaultAppPriority, kSizeBasedWeight, kPriorityAcl, kAmMaxAttempts,
    // These only tune what is simulated under stock, and warned of under capsched.
    kPreemptionBalanceWait, kPriorityPreemptionDelay, kPriorityPreemptionMoves,
};

/// They change nothing that a cluster file and a workload can say, or only tune what an unmodelled key turns
/// on.
inline constexpr std::array kWithoutBearing{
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
    kHeartbeatLeast, kHeartbeatMost, kHeartbeatSpeedup, kHeartbeatSlowdown, kSkipReservedNodes,
    kMultiNodePolicyClass, kMultiNodeSortInterval, kMultiNodePolicies, kDefaultMultiNodePolicy, kMultiNodePolicy,
    kWorkflowPrioritiesOverride, kWorkflowTag, kTagPlacementUsers, kTagsLowerCase, kPreprocessorFile,
    kReservationsEnabled, kReservationSystem, kPlanFollower, kPlanStep, kReservationPeriod, kReserveEarly,
    kReserveSmoothness, kReservationAclsEnabled, kReservationWindow, kAverageCapacity, kInstantCapacity,
    kReservationPolicy, kReservationAgent, kReservationPlanner, kEnforcementWindow, kMoveOnExpiry,
    kShowReservations, kSubmitReservationsAcl, kListReservationsAcl, kAdministerReservationsAcl,
};
// clang-format on

}  // namespace capsched::sim::treatments
