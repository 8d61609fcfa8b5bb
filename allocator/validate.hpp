// Checks what the host says before anything is changed.
#pragma once

#include <span>
#include <string>

#include "allocator/books.hpp"
#include "capsched/result.hpp"

namespace capsched::alloc {

Diagnostic invalid_call(std::string message);
Diagnostic unknown(AppId app);
Diagnostic unknown(NodeId node);

Result<void> validate(const AllocatorSettings& settings);
Result<void> validate(const LocalityDelay& delay);
Result<void> validate(LabelId label, bool exclusive);
Result<void> validate(const Books& books, std::span<const QueueSpec> queues);
Result<void> validate(const Books& books, LabelId label, std::span<const QueueLimits> limits);
Result<void> validate(const Books& books, NodeId id, const NodeSpec& node);
Result<void> validate(const Books& books, const AppSpec& app);
Result<void> validate(const Books& books, const AskSpec& ask);
Result<void> validate(const Books& books, const ContainerSpec& container);

}  // namespace capsched::alloc
