// Why an application was refused or waits. docs/waiting.md lists the codes.
#pragma once

#include <string>
#include <string_view>

namespace capsched {

namespace reason {
// Of a submission or a request that Hadoop refuses.
inline constexpr std::string_view kUnknownQueue = "UNKNOWN_QUEUE";
inline constexpr std::string_view kRejectedByRule = "REJECTED_BY_RULE";
inline constexpr std::string_view kCannotCreateQueue = "CANNOT_CREATE_QUEUE";
inline constexpr std::string_view kAccessDenied = "ACCESS_DENIED";
inline constexpr std::string_view kQueueStopped = "QUEUE_STOPPED";
inline constexpr std::string_view kMaximumApplications = "MAXIMUM_APPLICATIONS";
inline constexpr std::string_view kMaximumAllocation = "MAXIMUM_ALLOCATION";
inline constexpr std::string_view kUnknownLabel = "UNKNOWN_LABEL";
inline constexpr std::string_view kNoLabelAccess = "NO_LABEL_ACCESS";
// Of an application that is held back.
inline constexpr std::string_view kMaxParallelApps = "MAX_PARALLEL_APPS";
inline constexpr std::string_view kAmLimit = "MASTER_LIMIT";
inline constexpr std::string_view kUserAmLimit = "USER_MASTER_LIMIT";
inline constexpr std::string_view kNotAdmitted = "NOT_ADMITTED";
// Of containers.
inline constexpr std::string_view kCapability = "CAPABILITY";
inline constexpr std::string_view kLendingLimit = "LENDING_LIMIT";
inline constexpr std::string_view kNoUsableNode = "NO_USABLE_NODE";
inline constexpr std::string_view kLargerThanNode = "LARGER_THAN_NODE";
inline constexpr std::string_view kUserLimit = "USER_LIMIT";
inline constexpr std::string_view kQueueMaximum = "QUEUE_MAXIMUM";
inline constexpr std::string_view kNodesFull = "NODES_FULL";
inline constexpr std::string_view kBlacklisted = "BLACKLISTED";
inline constexpr std::string_view kLocalityDelay = "LOCALITY_DELAY";
inline constexpr std::string_view kPreferredNodesFull = "PREFERRED_NODES_FULL";
inline constexpr std::string_view kNodesHeld = "NODES_HELD";
inline constexpr std::string_view kGangDoesNotFit = "GANG_DOES_NOT_FIT";
inline constexpr std::string_view kContainerLimit = "CONTAINER_LIMIT";
inline constexpr std::string_view kPreempting = "PREEMPTING";
inline constexpr std::string_view kAwaitingTurnover = "AWAITING_TURNOVER";
inline constexpr std::string_view kRoomHeld = "ROOM_HELD";
/// Nothing is in the way: the heartbeats of the nodes and of the AM set the pace.
inline constexpr std::string_view kHeartbeats = "HEARTBEATS";
// Of an application that is killed, or fails.
inline constexpr std::string_view kLifetime = "LIFETIME";
inline constexpr std::string_view kAmLost = "AM_LOST";
// Of whatever the run ended too early for.
inline constexpr std::string_view kNotYet = "NOT_YET";
}  // namespace reason

struct Reason {
  std::string_view code;
  std::string message;  ///< the rule and its numbers; it holds users' text as typed
  std::string key;      ///< the configuration key to change, if there is one
  std::string fix;      ///< of a refused submission, if there is one

  /// The message, and the key.
  [[nodiscard]] std::string sentence() const { return key.empty() ? message : message + "; see " + key; }
};

}  // namespace capsched
