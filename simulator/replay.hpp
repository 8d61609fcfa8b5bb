// Turns a saved reply of the ResourceManager's /ws/v1/cluster/apps into a workload.
#pragma once

#include <span>
#include <string_view>

#include "core/json_reader.hpp"
#include "engine/queues/queue_tree.hpp"
#include "simulator/workload.hpp"

namespace capsched::code {
inline constexpr std::string_view kRecordSetAside = "RECORD_SET_ASIDE";
}  // namespace capsched::code

namespace capsched::sim {

/// Whether the value under "apps" is a reply's, and not a workload's.
[[nodiscard]] bool is_reply(const JsonValue& apps);

/// A JsonDocument::Filter that drops the fields of a reply's applications that replay() does not read.
[[nodiscard]] bool is_replayed_field(std::span<const std::string_view> keys);

/// `apps` is the value under the reply's "apps". Hidden and impossible records are set aside. Throws
/// InputError, also if every record is hidden.
[[nodiscard]] Workload replay(const JsonValue& apps, const SchedulerSettings& settings);

}  // namespace capsched::sim
