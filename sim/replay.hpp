// Turns a saved reply of the ResourceManager's /ws/v1/cluster/apps into a workload.
#pragma once

#include "sim/workload.hpp"

namespace capsched::sim {

/// Whether the value under "apps" is a reply's, and not a workload's.
[[nodiscard]] bool is_reply(const JsonValue& apps);

/// `apps` is the value under the reply's "apps". Throws InputError.
[[nodiscard]] Workload replay(const JsonValue& apps, const SchedulerSettings& settings);

}  // namespace capsched::sim
