// Checks what the host says before anything is changed.
#pragma once

#include <fmt/core.h>

#include <span>
#include <utility>

#include "allocator/state/scheduler_state.hpp"
#include "capsched/preemption.hpp"
#include "capsched/result.hpp"

namespace capsched::alloc {

template <class... Args>
Diagnostic invalid_call(fmt::format_string<Args...> format, Args&&... args) {
  return {.code = "INVALID_CALL", .message = fmt::format(format, std::forward<Args>(args)...)};
}
Diagnostic unknown(AppId app);
Diagnostic unknown(NodeId node);

Result<void> validate(const AllocatorSettings& settings);
Result<void> validate(const LocalityDelay& delay);
Result<void> validate(LabelId label, bool exclusive);
Result<void> validate(const SchedulerState& state, std::span<const QueueSpec> queues);
Result<void> validate(const SchedulerState& state, LabelId label, std::span<const QueueLimits> limits);
Result<void> validate(const SchedulerState& state, NodeId id, const NodeSpec& node);
Result<void> validate(const SchedulerState& state, const AppSpec& app);
Result<void> validate(const SchedulerState& state, const AskSpec& ask);
Result<void> validate(const SchedulerState& state, const ContainerSpec& container);
Result<void> validate(const SchedulerState& state, const PreemptionSettings& settings);

}  // namespace capsched::alloc
