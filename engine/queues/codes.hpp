// The diagnostic codes of the queue tree. Each has a section in docs/diagnostics.md.
#pragma once

#include <string_view>

namespace capsched::code {

inline constexpr std::string_view kBadPriorityAcl = "BAD_PRIORITY_ACL";
inline constexpr std::string_view kLeafNameTaken = "LEAF_NAME_TAKEN";
inline constexpr std::string_view kNoQueues = "NO_QUEUES";
inline constexpr std::string_view kBadCapacity = "BAD_CAPACITY";
inline constexpr std::string_view kCapacitySum = "CAPACITY_SUM";
inline constexpr std::string_view kMixedCapacityKinds = "MIXED_CAPACITY_KINDS";
inline constexpr std::string_view kChildrenExceedParent = "CHILDREN_EXCEED_PARENT";
inline constexpr std::string_view kMinAboveMax = "MIN_ABOVE_MAX";
inline constexpr std::string_view kMaxAboveParent = "MAX_ABOVE_PARENT";
inline constexpr std::string_view kBadState = "BAD_STATE";
inline constexpr std::string_view kBadLabel = "BAD_LABEL";
inline constexpr std::string_view kBadAllocation = "BAD_ALLOCATION";
inline constexpr std::string_view kBadLifetime = "BAD_LIFETIME";
inline constexpr std::string_view kBadUserWeight = "BAD_USER_WEIGHT";
inline constexpr std::string_view kBadResourceType = "BAD_RESOURCE_TYPE";
inline constexpr std::string_view kBadSetting = "BAD_SETTING";
inline constexpr std::string_view kOtherRelease = "OTHER_RELEASE";
inline constexpr std::string_view kOtherScheduler = "OTHER_SCHEDULER";
inline constexpr std::string_view kReservableParent = "RESERVABLE_PARENT";

// Hadoop's own six.
inline constexpr std::string_view kQueueZeroResource = "QUEUE_ZERO_RESOURCE";
inline constexpr std::string_view kQueueOverutilized = "QUEUE_OVERUTILIZED";
inline constexpr std::string_view kQueueExceedsMaxResource = "QUEUE_EXCEEDS_MAX_RESOURCE";
inline constexpr std::string_view kQueueMaxResourceExceedsParent = "QUEUE_MAX_RESOURCE_EXCEEDS_PARENT";
inline constexpr std::string_view kBranchUnderutilized = "BRANCH_UNDERUTILIZED";
inline constexpr std::string_view kBranchDownscaled = "BRANCH_DOWNSCALED";

inline constexpr std::string_view kModeOffClassPath = "MODE_OFF_CLASS_PATH";
inline constexpr std::string_view kQueueWithoutCapacity = "QUEUE_WITHOUT_CAPACITY";

// Of the capsched.* keys.
inline constexpr std::string_view kBadCapability = "BAD_CAPABILITY";
inline constexpr std::string_view kCapabilityBelowGuarantee = "CAPABILITY_BELOW_GUARANTEE";
inline constexpr std::string_view kBadLendingLimit = "BAD_LENDING_LIMIT";
inline constexpr std::string_view kBadTierNames = "BAD_TIER_NAMES";

}  // namespace capsched::code
