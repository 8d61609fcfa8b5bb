// Checks what the host says before anything is changed.
#pragma once

#include <fmt/core.h>

#include <set>
#include <span>
#include <string>
#include <utility>

#include "allocator/base/model.hpp"
#include "capsched/preemption.hpp"
#include "capsched/result.hpp"

namespace capsched::alloc {

template <class... Args>
Diagnostic invalid_call(fmt::format_string<Args...> format, Args&&... args) {
  return {.code = "INVALID_CALL", .message = fmt::format(format, std::forward<Args>(args)...)};
}
Diagnostic unknown(AppId app);
Diagnostic unknown(NodeId node);

using QueuePaths = std::set<std::string>;

Result<void> validate(const AllocatorSettings& settings);
Result<void> validate(const LocalityDelay& delay);
Result<void> validate(const StockScheduling& scheduling);
Result<void> validate(LabelId label, bool exclusive);
Result<void> validate(const Model& model, std::span<const QueueSpec> queues);
/// `paths` are those of the model's table, to which the queues are added.
Result<void> validate(const Model& model, const QueuePaths& paths, std::span<const QueueSpec> added);
Result<void> validate(const Model& model, LabelId label, std::span<const LimitsUpdate> updates);
Result<void> validate(const Model& model, LabelId label, std::span<const QueueLimits> limits);
Result<void> validate_amounts(const Resources& resources, std::size_t types, std::string_view what);
Result<void> validate(const Model& model, NodeId id, const NodeSpec& node);
Result<void> validate(const Model& model, const AppSpec& app);
Result<void> validate(const Model& model, const AskSpec& ask);
Result<void> validate(const Model& model, const ContainerSpec& container);
Result<void> validate(const Model& model, const PreemptionSettings& settings);

}  // namespace capsched::alloc
