// The AMs of a leaf may hold only their share of a capability, so that they leave room for their containers.
#pragma once

#include <optional>

#include "capsched/plan_types.hpp"
#include "engine/capability.hpp"
#include "plan/reasons.hpp"

namespace capsched {

/// Why the AM must wait, if it must. The first of a leaf never does.
[[nodiscard]] std::optional<Reason> capped_am(const NextMaster& am, const Capabilities& capabilities,
                                              const SchedulerSettings& settings);

}  // namespace capsched
