#include "allocator/validate.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <vector>

#include "allocator/stock/preemption/settings.hpp"
#include "core/limits.hpp"

namespace capsched::alloc {
namespace {

constexpr Millis kHour = 3'600'000;

using Limits = AllocatorSettings;
static_assert(kMaxAmount == Limits::kMaxAmount && limits::kResourceTypes == Limits::kMaxResourceTypes);

Result<void> validate_label(LabelId label) {
  if (index_of(label) < Limits::kMaxLabels) return {};
  return invalid_call("label {} is past the limit of {} labels", index_of(label), Limits::kMaxLabels);
}

Result<void> validate_usage(const Model& model, LabelId label, const Resources& more) {
  const Resources used = model.queue_usage(kRootQueue, label);
  for (std::size_t type = 0; type < more.size(); ++type) {
    if (more[type] <= kMaxAmount - used[type]) continue;
    return invalid_call("label {} would use more than {} of resource {}", index_of(label), kMaxAmount, type);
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

Diagnostic no_such_queue(QueueId queue) { return invalid_call("there is no queue {}", index_of(queue)); }

/// `depth_of` knows the queues before it in the table. The root's depth is 1.
Result<void> validate_queue(const QueueSpec& queue, std::size_t position, const auto& depth_of) {
  if (queue.order > AppOrder::kFairBySize) return invalid_call("queue {} has an unknown order", queue.path);
  if (position > 0 && index_of(queue.parent) >= position)
    return invalid_call("queue {} does not come after its parent", queue.path);
  if (position > 0 && depth_of(queue.parent) >= Limits::kMaxDepth)
    return invalid_call("queue {} is more than {} levels deep", queue.path, Limits::kMaxDepth);
  for (const auto& [user, weight] : queue.user_weights) {
    if (std::isfinite(weight) && weight >= 0) continue;
    return invalid_call("user {} has a weight of {} in queue {}; it must be finite and not negative", user,
                        weight, queue.path);
  }
  return {};
}

Diagnostic listed_twice(const QueueSpec& queue) {
  return invalid_call("queue {} is listed twice", queue.path);
}

Diagnostic must_stay_a_leaf(const QueueSpec& queue) {
  return invalid_call("queue {} has applications, so it must stay a leaf", queue.path);
}

Result<void> validate_limits(const Model& model, QueueId id, const QueueLimits& limits) {
  const std::size_t types = model.calculator().types();
  for (const auto& [type, most] : limits.capability) {
    const std::string& queue = model.facts(id).spec.path;
    if (type >= types)
      return invalid_call("queue {} caps resource {}, but there are only {} types", queue, type, types);
    if (most < 0)
      return invalid_call("queue {} caps resource {} at {}; a cap cannot be negative", queue, type, most);
  }
  return {};
}

Result<void> validate_leaves(const Model& model, const std::vector<QueueId>& leaves, std::string_view role) {
  for (const QueueId leaf : leaves) {
    if (index_of(leaf) >= model.queue_count() || !model.facts(leaf).is_leaf)
      return invalid_call("the {} queue {} is not a leaf", role, index_of(leaf));
  }
  return {};
}

}  // namespace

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
  if (delay.heartbeat >= 0 && delay.heartbeat <= kHour) return {};
  return invalid_call("the heartbeat is {} ms; the range is 0 to {}", delay.heartbeat, kHour);
}

Result<void> validate(const StockScheduling& scheduling) {
  if (scheduling.release > StockRelease::k35) return invalid_call("the release is unknown");
  const Millis interval = scheduling.asynchronous_interval.value_or(1);
  if (interval >= 1 && interval <= kHour) return {};
  return invalid_call("the asynchronous interval is {} ms; the range is 1 to {}", interval, kHour);
}

Result<void> validate(LabelId label, bool exclusive) {
  if (label == kNoLabel && !exclusive) return invalid_call("only a label can be non-exclusive");
  return validate_label(label);
}

Result<void> validate(const Model& model, std::span<const QueueSpec> queues) {
  if (queues.empty()) return invalid_call("the queue table has no root");
  std::map<std::string_view, bool> is_leaf;
  std::vector<std::size_t> depth(queues.size(), 1);
  const auto depth_of = [&](QueueId queue) { return depth[index_of(queue)]; };
  for (std::size_t at = 0; at < queues.size(); ++at) {
    const QueueSpec& queue = queues[at];
    if (!is_leaf.emplace(queue.path, true).second) return listed_twice(queue);
    if (auto valid = validate_queue(queue, at, depth_of); !valid) return valid;
    if (at == 0) continue;
    is_leaf[queues[index_of(queue.parent)].path] = false;
    depth[at] = depth_of(queue.parent) + 1;
  }
  for (std::size_t at = 0; at < model.queue_count(); ++at) {
    const QueueFacts old = model.facts(id_at<QueueId>(at));
    if (old.has_apps && !is_leaf[old.spec.path]) return must_stay_a_leaf(old.spec);
  }
  return {};
}

Result<void> validate(const Model& model, const QueuePaths& paths, std::span<const QueueSpec> added) {
  const std::size_t known = model.queue_count();
  const auto depth_of = [&](QueueId queue) {
    std::size_t depth = 1;
    for (; queue != kRootQueue; ++depth)
      queue = (index_of(queue) < known ? model.facts(queue).spec : added[index_of(queue) - known]).parent;
    return depth;
  };
  std::set<std::string_view> new_paths;
  for (const QueueSpec& queue : added) {
    if (auto valid = validate_queue(queue, known + new_paths.size(), depth_of); !valid) return valid;
    if (paths.contains(queue.path) || !new_paths.insert(queue.path).second) return listed_twice(queue);
    if (index_of(queue.parent) < known && model.facts(queue.parent).has_apps)
      return must_stay_a_leaf(model.facts(queue.parent).spec);
  }
  return {};
}

Result<void> validate(const Model& model, LabelId label, std::span<const QueueLimits> limits) {
  if (limits.size() != model.queue_count())
    return invalid_call("there are limits for {} queues, but the table has {}", limits.size(),
                        model.queue_count());
  for (std::size_t at = 0; at < limits.size(); ++at) {
    if (limits[at].capability.empty()) continue;
    if (auto valid = validate_limits(model, id_at<QueueId>(at), limits[at]); !valid) return valid;
  }
  return validate_label(label);
}

Result<void> validate(const Model& model, LabelId label, std::span<const LimitsUpdate> updates) {
  const std::size_t known = model.queue_count();
  for (const auto& [queue, limits] : updates) {
    if (index_of(queue) >= known) return no_such_queue(queue);
    if (limits.capability.empty()) continue;
    if (auto valid = validate_limits(model, queue, limits); !valid) return valid;
  }
  return validate_label(label);
}

Result<void> validate(const Model& model, NodeId id, const NodeSpec& node) {
  if (index_of(id) >= Limits::kMaxNodes)
    return invalid_call("node {} is past the limit of {} nodes", index_of(id), Limits::kMaxNodes);
  if (node.state > NodeState::kShutdown) return invalid_call("node {} has an unknown state", node.name);
  if (static_cast<std::size_t>(std::count(node.rack.begin(), node.rack.end(), '/')) > Limits::kMaxDepth)
    return invalid_call("the rack of node {} is more than {} levels deep", node.name, Limits::kMaxDepth);
  if (auto valid = validate_label(node.label); !valid) return valid;
  if (auto valid = validate_amounts(node.capacity, model.calculator().types(), "node " + node.name); !valid)
    return valid;
  if (node.heartbeat_offset.value_or(0) < 0)
    return invalid_call("the heartbeat offset of node {} is negative", node.name);
  const std::optional<NodeFacts> old = model.facts(id);
  for (std::size_t type = 0; type < model.calculator().types(); ++type) {
    const Amount others = model.all_capacity()[type] - (old ? old->capacity[type] : 0);
    if (node.capacity[type] <= kMaxAmount - others) continue;
    return invalid_call("with node {} the cluster has more than {} of resource {}", node.name, kMaxAmount,
                        type);
  }
  if (!old || old->label == node.label || !keeps_containers(node.state)) return {};
  return validate_usage(model, node.label, model.node_usage(id));
}

Result<void> validate(const Model& model, const AppSpec& app) {
  if (index_of(app.queue) >= model.queue_count()) return no_such_queue(app.queue);
  const QueueFacts queue = model.facts(app.queue);
  if (!queue.is_leaf) return invalid_call("queue {} is not a leaf", queue.spec.path);
  for (const MinimumPart& part : app.minimum) {
    if (part.count < 0) return invalid_call("a minimum has a count of {}; it cannot be negative", part.count);
    if (auto valid = validate_label(part.label); !valid) return valid;
    if (auto valid = validate_gang(part.topology); !valid) return valid;
    if (auto valid = validate_amounts(part.size, model.calculator().types(), "a container of a minimum");
        !valid)
      return valid;
  }
  return {};
}

Result<void> validate(const Model& model, const AskSpec& ask) {
  if (ask.count < 0) return invalid_call("an ask's count is {}; it cannot be negative", ask.count);
  if (auto valid = validate_label(ask.label); !valid) return valid;
  if (auto valid = validate_amounts(ask.size, model.calculator().types(), "an ask"); !valid) return valid;
  if (model.calculator().fits_in(ask.size, {}))
    return invalid_call("an ask needs nothing that the calculator counts");
  if (ask.prefer) return validate_preferences(ask, *ask.prefer);
  return ask.gang ? validate_gang(*ask.gang) : Result<void>{};
}

Result<void> validate(const Model& model, const ContainerSpec& container) {
  if (!model.has(container.app)) return unknown(container.app);
  const std::optional<NodeFacts> node = model.facts(container.node);
  if (!node) return unknown(container.node);
  if (!keeps_containers(node->state))
    return invalid_call("node {} is in a state that keeps no containers", node->name);
  if (auto valid = validate_amounts(container.size, model.calculator().types(), "a container"); !valid)
    return valid;
  return validate_usage(model, node->label, container.size);
}

Result<void> validate(const Model& model, const PreemptionSettings& settings) {
  if (settings.wait_before_kill < 0 || !(settings.share_per_round >= 0) || !(settings.dead_zone >= 0))
    return invalid_call("preemption's wait, share per round and dead zone must each be 0 or more");
  if (settings.turnover_horizon < 0)
    return invalid_call("preemption's horizon for turnover cannot be negative");
  if (const std::optional<LeafPreemption>& within = settings.within_leaves) {
    if (!(within->minimum_usage >= 0) || !(within->share_per_round >= 0))
      return invalid_call("the minimum usage and share per round within a leaf must each be 0 or more");
    if (auto valid = validate_leaves(model, within->exempt_leaves, "exempt"); !valid) return valid;
  }
  if (auto valid = stock::validate_stock(settings); !valid) return valid;
  return validate_leaves(model, settings.protected_leaves, "protected");
}

}  // namespace capsched::alloc
