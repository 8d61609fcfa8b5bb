#include "allocator/validate.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <vector>

#include "core/limits.hpp"

namespace capsched::alloc {
namespace {

using Limits = AllocatorSettings;
static_assert(kMaxAmount == Limits::kMaxAmount && limits::kResourceTypes == Limits::kMaxResourceTypes);

Result<void> validate_amounts(const Resources& resources, std::size_t types, std::string_view what) {
  for (std::size_t type = 0; type < resources.size(); ++type) {
    const Amount amount = resources[type];
    if (type >= types && amount != 0)
      return invalid_call("{} has resource {}, but there are only {} types", what, type, types);
    if (amount < 0 || amount > kMaxAmount)
      return invalid_call("{} has {} of resource {}; the range is 0 to {}", what, amount, type, kMaxAmount);
  }
  return {};
}

Result<void> validate_label(LabelId label) {
  if (index_of(label) < Limits::kMaxLabels) return {};
  return invalid_call("label {} is past the limit of {} labels", index_of(label), Limits::kMaxLabels);
}

Result<void> validate_usage(const Partition* partition, const Amounts& more) {
  const PartitionQueue* root = partition == nullptr ? nullptr : partition->root();
  for (std::size_t type = 0; root != nullptr && type < more.size(); ++type) {
    if (more[type] <= kMaxAmount - root->used()[type]) continue;
    return invalid_call("label {} would use more than {} of resource {}", index_of(partition->label),
                        kMaxAmount, type);
  }
  return {};
}

Result<void> validate_gang(const GangSpec& gang) {
  if (gang.min < 0) return invalid_call("a gang's minimum is {}; it cannot be negative", gang.min);
  if (gang.mode > TopologyMode::kHard) return invalid_call("a gang has an unknown mode");
  if (gang.mode == TopologyMode::kHard && gang.tier < 1)
    return invalid_call("a hard gang needs a tier of at least 1, not {}", gang.tier);
  if (gang.subgroup_size < 0)
    return invalid_call("a subgroup's size is {}; it cannot be negative", gang.subgroup_size);
  if (gang.subgroup_size > 0 && gang.subgroup_tier < 1)
    return invalid_call("a subgroup needs a tier of at least 1, not {}", gang.subgroup_tier);
  return {};
}

Result<void> validate_preferences(const AskSpec& ask, const Preferences& prefer) {
  if (ask.gang) return invalid_call("a gang cannot prefer nodes or racks");
  const auto negative = [](std::string_view kind, std::string_view name, std::int64_t count) {
    return invalid_call("an ask's count for {} {} is {}; it cannot be negative", kind, name, count);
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
    return invalid_call("user {} has a weight of {} in queue {}; it must be finite and not negative", user,
                        weight, queue.path);
  }
  return {};
}

Result<void> validate_leaves(const SchedulerState& state, const std::vector<QueueId>& leaves,
                             std::string_view role) {
  for (const QueueId leaf : leaves) {
    if (index_of(leaf) >= state.queues().size() || !state.queues()[index_of(leaf)].leaf)
      return invalid_call("the {} queue {} is not a leaf", role, index_of(leaf));
  }
  return {};
}

}  // namespace

Diagnostic unknown(AppId app) { return invalid_call("there is no application {}", index_of(app)); }
Diagnostic unknown(NodeId node) { return invalid_call("there is no node {}", index_of(node)); }

Result<void> validate(const AllocatorSettings& settings) {
  if (settings.resource_types < 2 || settings.resource_types > Limits::kMaxResourceTypes) {
    return invalid_call("there are {} resource types; the range is 2 to {}", settings.resource_types,
                        Limits::kMaxResourceTypes);
  }
  if (settings.calculator > Calculator::kDominant) return invalid_call("the calculator is unknown");
  if (settings.patience < 0)
    return invalid_call("the starvation threshold is {} ms; it cannot be negative", settings.patience);
  return validate_amounts(settings.minimum_allocation, settings.resource_types, "the minimum allocation");
}

Result<void> validate(const LocalityDelay& delay) {
  constexpr Millis kHour = 3'600'000;
  if (delay.heartbeat >= 0 && delay.heartbeat <= kHour) return {};
  return invalid_call("the heartbeat is {} ms; the range is 0 to {}", delay.heartbeat, kHour);
}

Result<void> validate(LabelId label, bool exclusive) {
  if (label == kNoLabel && !exclusive) return invalid_call("only a label can be non-exclusive");
  return validate_label(label);
}

Result<void> validate(const SchedulerState& state, std::span<const QueueSpec> queues) {
  if (queues.empty()) return invalid_call("the queue table has no root");
  std::map<std::string_view, bool> is_leaf;
  std::vector<std::size_t> depth(queues.size(), 1);
  for (std::size_t at = 0; at < queues.size(); ++at) {
    const QueueSpec& queue = queues[at];
    if (!is_leaf.emplace(queue.path, true).second)
      return invalid_call("queue {} is listed twice", queue.path);
    if (queue.order > AppOrder::kFairBySize) return invalid_call("queue {} has an unknown order", queue.path);
    if (auto valid = validate_weights(queue); !valid) return valid;
    if (at == 0) continue;
    const std::size_t parent = index_of(queue.parent);
    if (parent >= at) return invalid_call("queue {} does not come after its parent", queue.path);
    is_leaf[queues[parent].path] = false;
    depth[at] = depth[parent] + 1;
    if (depth[at] > Limits::kMaxDepth)
      return invalid_call("queue {} is more than {} levels deep", queue.path, Limits::kMaxDepth);
  }
  for (const Queue& old : state.queues()) {
    if (old.users.empty() || is_leaf[old.spec.path]) continue;
    return invalid_call("queue {} has applications, so it must stay a leaf", old.spec.path);
  }
  return {};
}

Result<void> validate(const SchedulerState& state, LabelId label, std::span<const QueueLimits> limits) {
  if (limits.size() != state.queues().size()) {
    return invalid_call("there are limits for {} queues, but the table has {}", limits.size(),
                        state.queues().size());
  }
  for (std::size_t at = 0; at < limits.size(); ++at) {
    const std::string& queue = state.queues()[at].spec.path;
    for (const auto& [type, most] : limits[at].capability) {
      if (type >= state.types())
        return invalid_call("queue {} caps resource {}, but there are only {} types", queue, type,
                            state.types());
      if (most < 0)
        return invalid_call("queue {} caps resource {} at {}; a cap cannot be negative", queue, type, most);
    }
  }
  return validate_label(label);
}

Result<void> validate(const SchedulerState& state, NodeId id, const NodeSpec& node) {
  if (index_of(id) >= Limits::kMaxNodes)
    return invalid_call("node {} is past the limit of {} nodes", index_of(id), Limits::kMaxNodes);
  if (node.state > NodeState::kShutdown) return invalid_call("node {} has an unknown state", node.name);
  if (static_cast<std::size_t>(std::count(node.rack.begin(), node.rack.end(), '/')) > Limits::kMaxDepth)
    return invalid_call("the rack of node {} is more than {} levels deep", node.name, Limits::kMaxDepth);
  if (auto valid = validate_label(node.label); !valid) return valid;
  if (auto valid = validate_amounts(node.capacity, state.types(), "node " + node.name); !valid) return valid;
  const Node* old = state.find(id);
  for (std::size_t type = 0; type < state.types(); ++type) {
    const Amount others = state.all_capacity()[type] - (old == nullptr ? 0 : old->capacity[type]);
    if (node.capacity[type] <= kMaxAmount - others) continue;
    return invalid_call("with node {} the cluster has more than {} of resource {}", node.name, kMaxAmount,
                        type);
  }
  if (old == nullptr || old->partition->label == node.label || !keeps_containers(node.state)) return {};
  return validate_usage(state.find(node.label), old->used());
}

Result<void> validate(const SchedulerState& state, const AppSpec& app) {
  if (index_of(app.queue) >= state.queues().size())
    return invalid_call("there is no queue {}", index_of(app.queue));
  const Queue& queue = state.queues()[index_of(app.queue)];
  if (!queue.leaf) return invalid_call("queue {} is not a leaf", queue.spec.path);
  for (const MinimumPart& part : app.minimum) {
    if (part.count < 0) return invalid_call("a minimum has a count of {}; it cannot be negative", part.count);
    if (auto valid = validate_label(part.label); !valid) return valid;
    if (auto valid = validate_amounts(part.size, state.types(), "a container of a minimum"); !valid)
      return valid;
  }
  return {};
}

Result<void> validate(const SchedulerState& state, const AskSpec& ask) {
  if (ask.count < 0) return invalid_call("an ask's count is {}; it cannot be negative", ask.count);
  if (auto valid = validate_label(ask.label); !valid) return valid;
  if (auto valid = validate_amounts(ask.size, state.types(), "an ask"); !valid) return valid;
  if (state.calculator().fits_in(ask.size, {}))
    return invalid_call("an ask needs nothing that the calculator counts");
  if (ask.prefer) return validate_preferences(ask, *ask.prefer);
  return ask.gang ? validate_gang(*ask.gang) : Result<void>{};
}

Result<void> validate(const SchedulerState& state, const ContainerSpec& container) {
  if (state.find(container.app) == nullptr) return unknown(container.app);
  const Node* node = state.find(container.node);
  if (node == nullptr) return unknown(container.node);
  if (!keeps_containers(node->state))
    return invalid_call("node {} is in a state that keeps no containers", node->name);
  if (auto valid = validate_amounts(container.size, state.types(), "a container"); !valid) return valid;
  return validate_usage(node->partition, Amounts(container.size, state.types()));
}

Result<void> validate(const SchedulerState& state, const PreemptionSettings& settings) {
  if (settings.wait_before_kill < 0 || !(settings.share_per_round >= 0) || !(settings.dead_zone >= 0))
    return invalid_call("preemption's wait, share per round and dead zone must each be 0 or more");
  if (const std::optional<LeafPreemption>& within = settings.within_leaves) {
    if (!(within->minimum_usage >= 0) || !(within->share_per_round >= 0))
      return invalid_call("the minimum usage and share per round within a leaf must each be 0 or more");
    if (auto valid = validate_leaves(state, within->exempt_leaves, "exempt"); !valid) return valid;
  }
  return validate_leaves(state, settings.protected_leaves, "protected");
}

}  // namespace capsched::alloc
