#include "allocator/validate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace capsched::alloc {
namespace {

using Limits = AllocatorSettings;

Result<void> validate_amounts(const Resources& resources, std::size_t types, std::string_view what) {
  for (std::size_t type = 0; type < resources.size(); ++type) {
    const Amount amount = resources[type];
    if (type >= types && amount != 0) {
      return invalid_call(fmt::format("{} has resource {}, but there are only {} types", what, type, types));
    }
    if (amount < 0 || amount > kMaxAmount) {
      return invalid_call(
          fmt::format("{} has {} of resource {}; the range is 0 to {}", what, amount, type, kMaxAmount));
    }
  }
  return {};
}

Result<void> validate_label(LabelId label) {
  if (index_of(label) < Limits::kMaxLabels) return {};
  return invalid_call(
      fmt::format("label {} is past the limit of {} labels", index_of(label), Limits::kMaxLabels));
}

Result<void> validate_usage(const Partition* partition, const Amounts& more) {
  const QueueLane* root = partition == nullptr ? nullptr : partition->root();
  for (std::size_t type = 0; root != nullptr && type < more.size(); ++type) {
    if (more[type] <= kMaxAmount - root->used[type]) continue;
    return invalid_call(fmt::format("label {} would use more than {} of resource {}",
                                    index_of(partition->label), kMaxAmount, type));
  }
  return {};
}

Result<void> validate_gang(const GangSpec& gang) {
  if (gang.min < 0)
    return invalid_call(fmt::format("a gang's minimum is {}; it cannot be negative", gang.min));
  if (gang.mode > TopologyMode::kHard) return invalid_call("a gang has an unknown mode");
  if (gang.mode == TopologyMode::kHard && gang.tier < 1) {
    return invalid_call(fmt::format("a hard gang needs a tier of at least 1, not {}", gang.tier));
  }
  if (gang.subgroup_size < 0)
    return invalid_call(fmt::format("a subgroup's size is {}; it cannot be negative", gang.subgroup_size));
  if (gang.subgroup_size > 0 && gang.subgroup_tier < 1)
    return invalid_call(fmt::format("a subgroup needs a tier of at least 1, not {}", gang.subgroup_tier));
  return {};
}

Result<void> validate_preferences(const AskSpec& ask, const Preferences& prefer) {
  if (ask.gang) return invalid_call("a gang cannot prefer nodes or racks");
  const auto negative = [](std::string_view kind, std::string_view name, std::int64_t count) {
    return invalid_call(
        fmt::format("an ask's count for {} {} is {}; it cannot be negative", kind, name, count));
  };
  for (const auto& [name, count] : prefer.nodes) {
    if (count < 0) return negative("node", name, count);
  }
  for (const auto& [name, rack] : prefer.racks) {
    if (rack.count < 0) return negative("rack", name, rack.count);
  }
  return {};
}

Result<void> validate_weights(const QueueSpec& queue) {
  for (const auto& [user, weight] : queue.user_weights) {
    if (std::isfinite(weight) && weight >= 0) continue;
    return invalid_call(
        fmt::format("user {} has a weight of {} in queue {}; it must be finite and not negative", user,
                    weight, queue.path));
  }
  return {};
}

Result<void> validate_capability(const QueueLimits& limits, std::size_t types, std::string_view queue) {
  for (const auto& [type, most] : limits.capability) {
    if (type >= types)
      return invalid_call(
          fmt::format("queue {} caps resource {}, but there are only {} types", queue, type, types));
    if (most < 0)
      return invalid_call(
          fmt::format("queue {} caps resource {} at {}; a cap cannot be negative", queue, type, most));
  }
  return {};
}

Result<void> validate_part(const MinimumPart& part, std::size_t types) {
  if (part.count < 0)
    return invalid_call(fmt::format("a minimum has a count of {}; it cannot be negative", part.count));
  if (auto valid = validate_label(part.label); !valid) return valid;
  return validate_amounts(part.size, types, "a container of a minimum");
}

}  // namespace

Diagnostic invalid_call(std::string message) {
  return {.code = "INVALID_CALL", .message = std::move(message)};
}
Diagnostic unknown(AppId app) {
  return invalid_call(fmt::format("there is no application {}", index_of(app)));
}
Diagnostic unknown(NodeId node) { return invalid_call(fmt::format("there is no node {}", index_of(node))); }

Result<void> validate(const AllocatorSettings& settings) {
  if (settings.resource_types < 2 || settings.resource_types > Limits::kMaxResourceTypes) {
    return invalid_call(fmt::format("there are {} resource types; the range is 2 to {}",
                                    settings.resource_types, Limits::kMaxResourceTypes));
  }
  if (settings.calculator > Calculator::kDominant) return invalid_call("the calculator is unknown");
  if (settings.patience < 0)
    return invalid_call(fmt::format("the patience is {} ms; it cannot be negative", settings.patience));
  return validate_amounts(settings.minimum_allocation, settings.resource_types, "the minimum allocation");
}

Result<void> validate(const LocalityDelay& delay) {
  constexpr Millis kHour = 3'600'000;
  if (delay.heartbeat >= 0 && delay.heartbeat <= kHour) return {};
  return invalid_call(fmt::format("the heartbeat is {} ms; the range is 0 to {}", delay.heartbeat, kHour));
}

Result<void> validate(LabelId label, bool exclusive) {
  if (label == kNoLabel && !exclusive) return invalid_call("only a label can be non-exclusive");
  return validate_label(label);
}

Result<void> validate(const Books& books, std::span<const QueueSpec> queues) {
  if (queues.empty()) return invalid_call("the queue table has no root");
  std::map<std::string_view, bool> is_leaf;
  std::vector<std::size_t> depth(queues.size(), 1);
  for (std::size_t at = 0; at < queues.size(); ++at) {
    const QueueSpec& queue = queues[at];
    if (!is_leaf.emplace(queue.path, true).second)
      return invalid_call(fmt::format("queue {} is listed twice", queue.path));
    if (queue.order > AppOrder::kFairBySize)
      return invalid_call(fmt::format("queue {} has an unknown order", queue.path));
    if (auto valid = validate_weights(queue); !valid) return valid;
    if (at == 0) continue;
    const std::size_t parent = index_of(queue.parent);
    if (parent >= at) return invalid_call(fmt::format("queue {} does not come after its parent", queue.path));
    is_leaf[queues[parent].path] = false;
    depth[at] = depth[parent] + 1;
    if (depth[at] > Limits::kMaxDepth) {
      return invalid_call(fmt::format("queue {} is more than {} levels deep", queue.path, Limits::kMaxDepth));
    }
  }
  for (const Queue& old : books.queues) {
    if (old.users.empty() || is_leaf[old.spec.path]) continue;
    return invalid_call(fmt::format("queue {} has applications, so it must stay a leaf", old.spec.path));
  }
  return {};
}

Result<void> validate(const Books& books, LabelId label, std::span<const QueueLimits> limits) {
  if (limits.size() != books.queues.size()) {
    return invalid_call(fmt::format("there are limits for {} queues, but the table has {}", limits.size(),
                                    books.queues.size()));
  }
  for (std::size_t at = 0; at < limits.size(); ++at) {
    if (auto valid = validate_capability(limits[at], books.shares.types(), books.queues[at].spec.path);
        !valid)
      return valid;
  }
  return validate_label(label);
}

Result<void> validate(const Books& books, NodeId id, const NodeSpec& node) {
  if (index_of(id) >= Limits::kMaxNodes) {
    return invalid_call(
        fmt::format("node {} is past the limit of {} nodes", index_of(id), Limits::kMaxNodes));
  }
  if (node.state > NodeState::kShutdown)
    return invalid_call(fmt::format("node {} has an unknown state", node.name));
  if (static_cast<std::size_t>(std::count(node.rack.begin(), node.rack.end(), '/')) > Limits::kMaxDepth) {
    return invalid_call(
        fmt::format("the rack of node {} is more than {} levels deep", node.name, Limits::kMaxDepth));
  }
  if (auto valid = validate_label(node.label); !valid) return valid;
  if (auto valid = validate_amounts(node.capacity, books.shares.types(), "node " + node.name); !valid)
    return valid;
  const Node* old = books.find(id);
  for (std::size_t type = 0; type < books.shares.types(); ++type) {
    const Amount others = books.all_capacity[type] - (old == nullptr ? 0 : old->capacity[type]);
    if (node.capacity[type] <= kMaxAmount - others) continue;
    return invalid_call(
        fmt::format("with node {} the cluster has more than {} of resource {}", node.name, kMaxAmount, type));
  }
  if (old == nullptr || old->partition->label == node.label || !keeps_containers(node.state)) return {};
  return validate_usage(books.find(node.label), old->used);
}

Result<void> validate(const Books& books, const AppSpec& app) {
  if (index_of(app.queue) >= books.queues.size())
    return invalid_call(fmt::format("there is no queue {}", index_of(app.queue)));
  const Queue& queue = books.queues[index_of(app.queue)];
  if (!queue.leaf) return invalid_call(fmt::format("queue {} is not a leaf", queue.spec.path));
  for (const MinimumPart& part : app.minimum) {
    if (auto valid = validate_part(part, books.shares.types()); !valid) return valid;
  }
  return {};
}

Result<void> validate(const Books& books, const AskSpec& ask) {
  if (ask.count < 0)
    return invalid_call(fmt::format("an ask's count is {}; it cannot be negative", ask.count));
  if (auto valid = validate_label(ask.label); !valid) return valid;
  if (auto valid = validate_amounts(ask.size, books.shares.types(), "an ask"); !valid) return valid;
  if (fits_in(ask.size, {}, books.settings.calculator))
    return invalid_call("an ask needs nothing that the calculator counts");
  if (ask.prefer) return validate_preferences(ask, *ask.prefer);
  return ask.gang ? validate_gang(*ask.gang) : Result<void>{};
}

Result<void> validate(const Books& books, const ContainerSpec& container) {
  if (books.find(container.app) == nullptr) return unknown(container.app);
  const Node* node = books.find(container.node);
  if (node == nullptr) return unknown(container.node);
  if (!keeps_containers(node->state))
    return invalid_call(fmt::format("node {} is in a state that keeps no containers", node->name));
  if (auto valid = validate_amounts(container.size, books.shares.types(), "a container"); !valid)
    return valid;
  return validate_usage(node->partition, Amounts(container.size, books.shares.types()));
}

}  // namespace capsched::alloc
