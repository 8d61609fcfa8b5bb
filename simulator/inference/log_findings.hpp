// What a user should know about a log before trusting its replay.
#pragma once

#include <string_view>

#include "simulator/inference/inference.hpp"

namespace capsched::code {
inline constexpr std::string_view kLogSetAside = "LOG_SET_ASIDE";
inline constexpr std::string_view kLogAssumed = "LOG_ASSUMED";
inline constexpr std::string_view kLogHasRefresh = "LOG_HAS_REFRESH";
inline constexpr std::string_view kLogNodesAssumed = "LOG_NODES_ASSUMED";
inline constexpr std::string_view kLogResourceUnknown = "LOG_RESOURCE_UNKNOWN";
}  // namespace capsched::code

namespace capsched::sim {

/// The reader's assumptions, and those of the inference.
[[nodiscard]] std::vector<LogNote> assumptions_of(const ClusterHistory& history, const Inference& inference);

[[nodiscard]] Diagnostics log_findings(const ClusterHistory& history, const Inference& inference,
                                       const ResourceTypes& types, bool uses_its_nodes);

}  // namespace capsched::sim
