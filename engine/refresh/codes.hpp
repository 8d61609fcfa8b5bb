// The diagnostic codes of a refresh. Each has a section in docs/diagnostics/refresh.md.
#pragma once

#include <string_view>

namespace capsched::code {

inline constexpr std::string_view kNameMoved = "NAME_MOVED";
inline constexpr std::string_view kQueueNotStopped = "QUEUE_NOT_STOPPED";
inline constexpr std::string_view kQueueKindFixed = "QUEUE_KIND_FIXED";
inline constexpr std::string_view kAllocationLowered = "ALLOCATION_LOWERED";
inline constexpr std::string_view kResourceTypesFixed = "RESOURCE_TYPES_FIXED";
inline constexpr std::string_view kParentStaysStopped = "PARENT_STAYS_STOPPED";

inline constexpr std::string_view kQueueStaysStopped = "QUEUE_STAYS_STOPPED";
inline constexpr std::string_view kRemovedWhileRunning = "REMOVED_WHILE_RUNNING";
inline constexpr std::string_view kReadAtStart = "READ_AT_START";
inline constexpr std::string_view kNotReadAtRefresh = "NOT_READ_AT_REFRESH";
inline constexpr std::string_view kStaleAfterRefresh = "STALE_AFTER_REFRESH";
inline constexpr std::string_view kMutableStore = "MUTABLE_STORE";

}  // namespace capsched::code
