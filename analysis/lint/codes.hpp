// The diagnostic codes of what is legal but wrong. Each has a section in docs/diagnostics/lint.md.
#pragma once

#include <string_view>

namespace capsched::code {

inline constexpr std::string_view kUnknownKey = "UNKNOWN_KEY";
inline constexpr std::string_view kMisplacedKey = "MISPLACED_KEY";
inline constexpr std::string_view kKeyNotInRelease = "KEY_NOT_IN_RELEASE";
inline constexpr std::string_view kUndeclaredQueue = "UNDECLARED_QUEUE";
inline constexpr std::string_view kDuplicateKey = "DUPLICATE_KEY";
inline constexpr std::string_view kDuplicateQueue = "DUPLICATE_QUEUE";
inline constexpr std::string_view kOddQueueName = "ODD_QUEUE_NAME";
inline constexpr std::string_view kNotABoolean = "NOT_A_BOOLEAN";
inline constexpr std::string_view kLateBadNumber = "LATE_BAD_NUMBER";
inline constexpr std::string_view kPercentScale = "PERCENT_SCALE";
inline constexpr std::string_view kVectorMisread = "VECTOR_MISREAD";
inline constexpr std::string_view kResourceNotCounted = "RESOURCE_NOT_COUNTED";
inline constexpr std::string_view kAllocationTooSmall = "ALLOCATION_TOO_SMALL";
inline constexpr std::string_view kLabelNotAccessible = "LABEL_NOT_ACCESSIBLE";
inline constexpr std::string_view kLabelNotInCluster = "LABEL_NOT_IN_CLUSTER";
inline constexpr std::string_view kLabelWithoutQueue = "LABEL_WITHOUT_QUEUE";
inline constexpr std::string_view kDefaultLabelWithoutCapacity = "DEFAULT_LABEL_WITHOUT_CAPACITY";
inline constexpr std::string_view kUserBelowMaximum = "USER_BELOW_MAXIMUM";
inline constexpr std::string_view kOneApplicationAtATime = "ONE_APPLICATION_AT_A_TIME";
inline constexpr std::string_view kGuaranteeBelowContainer = "GUARANTEE_BELOW_CONTAINER";
inline constexpr std::string_view kQueueNotDisabled = "QUEUE_NOT_DISABLED";
inline constexpr std::string_view kTakesNoApplications = "TAKES_NO_APPLICATIONS";
inline constexpr std::string_view kMaximumBelowContainer = "MAXIMUM_BELOW_CONTAINER";
inline constexpr std::string_view kMaximumIgnored = "MAXIMUM_IGNORED";
inline constexpr std::string_view kParallelAppsCapped = "PARALLEL_APPS_CAPPED";
inline constexpr std::string_view kBorrowingIgnoresMaximum = "BORROWING_IGNORES_MAXIMUM";

}  // namespace capsched::code
