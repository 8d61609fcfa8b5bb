// One application of a reply of /ws/v1/cluster/apps: what Hadoop has hidden of it, and what it still asks
// for.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/json_reader.hpp"
#include "core/resource_types.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kApplicationsHidden = "APPLICATIONS_HIDDEN";
}  // namespace code

// All of these throw InputError.

/// With ACLs on, Hadoop writes 0 for every time of an application that the caller may not view, and leaves
/// out its containers and requests.
[[nodiscard]] bool is_hidden(const JsonValue& app);

/// A fix that names the accounts which may view all of `hidden`.
[[nodiscard]] std::string account_needed(std::span<const JsonValue> hidden);

/// Whether its state is one of those before its end.
[[nodiscard]] bool is_unfinished(const JsonValue& app);

/// A ResourceRequest for any node, or a SchedulingRequest.
struct UnmetRequest {
  std::int64_t containers = 0;
  Resources size;
  std::int32_t priority = 0;
  std::optional<std::string> label;  ///< none: the queue's default
  bool is_strict = false;            ///< it accepts only the nodes or racks that it names
  std::string constraint;            ///< of a SchedulingRequest, as Hadoop prints it
};

[[nodiscard]] std::vector<UnmetRequest> unmet_requests(const JsonValue& app, const ResourceTypes& types);

struct LabelUsage {
  std::string label;
  Resources amounts;
};

/// One figure, such as "used" or "pending", on each label where it is not 0.
[[nodiscard]] std::vector<LabelUsage> usage_by_label(const JsonValue& app, std::string_view figure,
                                                     const ResourceTypes& types);

}  // namespace capsched
