#include "plan/remedies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/limits/leaf_user_limit.hpp"
#include "engine/placement/templates.hpp"
#include "plan/monitor_reader.hpp"

namespace capsched::remedy {
namespace {

using QueuePath = std::vector<const Queue*>;

/// From the queue up to the root.
QueuePath path_up(const QueueTree& tree, const Queue& queue) {
  QueuePath path{&queue};
  while (!path.back()->is_root()) path.push_back(&tree[path.back()->parent]);
  return path;
}

/// Null if no queue from this one up passes the test.
template <class Test>
const Queue* lowest(const QueueTree& tree, const Queue& queue, const Test& test) {
  const QueuePath path = path_up(tree, queue);
  const auto found = std::ranges::find_if(path, [&](const Queue* each) { return test(*each); });
  return found == path.end() ? nullptr : *found;
}

std::string setting_key(const QueueTree& tree, const Queue& queue, std::string_view setting,
                        std::string_view label = "") {
  return queue.created_from ? key_behind(tree, tree[queue.parent], queue, setting, label)
                            : queue.key(setting, label);
}

std::string inherited_key(const QueueTree& tree, const Queue& queue, std::string_view setting) {
  const Queue* setter =
      lowest(tree, queue, [&](const Queue& each) { return each.keys.find(setting) != nullptr; });
  return setting_key(tree, setter != nullptr ? *setter : queue, setting);
}

/// Without keys for a label, a queue's maximum on it is 0.
bool has_keys_for(const QueueTree& tree, const Queue& queue, std::string_view label) {
  const LabelSettings* settings = queue.settings_for(label);
  if (settings == nullptr || (queue.created_from && settings->min.source == nullptr)) return false;
  return tree.settings.legacy_mode || queue.is_root() || !settings->min.vector.empty();
}

bool lowers_maximum(const QueueTree& tree, const LabelSettings& settings, std::size_t resource) {
  const CapacitySetting& max = settings.max;
  if (tree.settings.legacy_mode) return settings.min.is_absolute ? !max.amounts.is_zero() : max.fraction < 1;
  if (resource >= max.vector.size()) return false;
  const Capacity& asked = max.vector[resource];
  return asked.value > 0 && (asked.kind != CapacityKind::kPercent || asked.value < 100);
}

bool asks_for_nothing(const Queue& queue, std::string_view label) {
  const LabelSettings* settings = queue.settings_for(label);
  if (settings == nullptr) return true;
  const CapacitySetting& min = settings->min;
  return min.fraction <= 0 && min.weight <= 0 && min.amounts.is_zero() &&
         std::ranges::none_of(min.vector, [](const Capacity& asked) { return asked.value > 0; });
}

/// Where 1 is all, for a queue that asks for something. An amount counts as 0, since its part is unknown.
double part_of_parent(const QueueTree& tree, const Queue& queue, std::string_view label) {
  const CapacitySetting& min = queue.settings_for(label)->min;
  if (min.weight <= 0) return min.fraction;
  double weights = 0;
  for (const QueueId sibling : tree[queue.parent].children) {
    if (asks_for_nothing(tree[sibling], label)) continue;
    const float weight = tree[sibling].settings_for(label)->min.weight;
    if (weight < 0) return 0;
    weights += weight;
  }
  return min.weight / weights;
}

}  // namespace

std::string own(const QueueTree& tree, const Queue& queue, Key key, std::string_view label) {
  return setting_key(tree, queue, name_of(key), label);
}

std::string maximum(const QueueTree& tree, const Queue& queue, std::string_view label, std::size_t resource) {
  const Queue* bare = nullptr;  // the highest
  for (const Queue* each : path_up(tree, queue)) bare = has_keys_for(tree, *each, label) ? bare : each;
  if (bare != nullptr) {
    // In legacy mode any key gives it the label, and this one leaves its siblings' sum alone.
    const bool any_key_will_do = tree.settings.legacy_mode && !bare->is_root();
    return own(tree, *bare, any_key_will_do ? Key::kMaximumCapacity : Key::kCapacity, label);
  }
  const Queue* binding = lowest(tree, queue, [&](const Queue& each) {
    return lowers_maximum(tree, *each.settings_for(label), resource);
  });
  return binding != nullptr ? own(tree, *binding, Key::kMaximumCapacity, label) : "";
}

std::vector<std::string> guarantee(const QueueTree& tree, const Queue& queue, std::string_view label,
                                   double growth) {
  QueuePath path = path_up(tree, queue);
  path.pop_back();
  const auto is_bare = [&](const Queue* each) { return asks_for_nothing(*each, label); };
  const bool any_bare = std::ranges::any_of(path, is_bare);
  std::vector<std::string> keys;
  for (const Queue* each : path) {
    if (any_bare ? !is_bare(each) : part_of_parent(tree, *each, label) >= 1) continue;
    keys.insert(keys.begin(), own(tree, *each, Key::kCapacity, label));
    if (any_bare) continue;
    growth *= part_of_parent(tree, *each, label);
    if (!(growth > 1)) break;
  }
  return keys;
}

std::string user_ceiling(const QueueTree& tree, const Queue& leaf, std::string_view user,
                         std::string_view label, std::size_t resource, const Resources& guarantee) {
  const bool has_factor = factor_caps_users(tree.settings, leaf, guarantee);
  // A weight below 1 also cuts the user's share, which a factor above 1 does not raise.
  if (leaf.weight_of(user) < 1 && !(has_factor && leaf.user_limit_factor < 1))
    return user_weight(tree, leaf, user);
  return has_factor ? own(tree, leaf, Key::kUserLimitFactor) : maximum(tree, leaf, label, resource);
}

std::string user_weight(const QueueTree& tree, const Queue& leaf, std::string_view user) {
  return inherited_key(tree, leaf, fmt::format("user-settings.{}.weight", user));
}

/// The scheduler's default holds for each ancestor too, so a key for this queue alone would not do.
std::string parallel_apps(const QueueTree& tree, const Queue& queue) {
  const std::string_view name = name_of(Key::kMaxParallelApps);
  const bool is_default = queue.keys.find(name) == nullptr && tree.scheduler_keys().find(name) != nullptr;
  return is_default ? fmt::format("{}.{}", kSchedulerPrefix, name) : setting_key(tree, queue, name);
}

std::string default_label(const QueueTree& tree, const Queue& leaf) {
  return inherited_key(tree, leaf, name_of(Key::kDefaultLabel));
}

std::optional<QueueId> preemption_disabler(const QueueTree& tree, QueueId queue, Key key) {
  const MonitorReader reader(tree);
  for (;; queue = tree[queue].parent) {
    const std::string value = to_lower(trim(reader.of(tree[queue]).value(key).text));
    if (value == "true") return queue;
    if (value == "false" || queue == kRootQueue) return std::nullopt;
  }
}

std::vector<std::string> label_access(const QueueTree& tree, const Queue& queue, std::string_view label) {
  std::vector<std::string> keys;
  for (const Queue* each : path_up(tree, queue)) {
    if (each->can_access(label)) break;
    const bool inherits =
        each->typed(Key::kAccessibleLabels) == nullptr && !tree[each->parent].can_access(label);
    if (!inherits) keys.insert(keys.begin(), own(tree, *each, Key::kAccessibleLabels));
  }
  return keys;
}

std::vector<std::string> largest_container(const QueueTree& tree, const Queue& leaf, std::size_t resource,
                                           Amount needed) {
  std::vector<std::string> keys;
  if (needed > tree.settings.max_allocation[resource]) keys.push_back(tree.allocation_key(resource));
  if (needed <= leaf.max_allocation[resource]) return keys;
  const MonitorReader reader(tree);
  const Key single = resource == kMemory ? Key::kQueueMaxAllocationMb : Key::kQueueMaxAllocationVcores;
  for (const Queue* queue : path_up(tree, leaf)) {
    const bool sets_all = !reader.of(*queue).value(Key::kQueueMaxAllocation).text.empty();
    if (!sets_all && (resource > kVcores || reader.of(*queue).integer(single) == -1)) continue;
    keys.push_back(own(tree, *queue, sets_all ? Key::kQueueMaxAllocation : single));
    break;
  }
  return keys;
}

/// The default lifetime is cut to the maximum, and is the maximum unless it is above 0.
std::vector<std::string> lifetime(const QueueTree& tree, const Queue& leaf) {
  const MonitorReader reader(tree);
  const auto setter_of = [&](Key key) {
    return lowest(tree, leaf, [&](const Queue& each) { return reader.of(each).long_integer(key) >= 0; });
  };
  std::vector<std::string> keys;
  const Queue* of_maximum = setter_of(Key::kMaxLifetime);
  if (of_maximum != nullptr && leaf.default_lifetime_s == leaf.max_lifetime_s)
    keys.push_back(own(tree, *of_maximum, Key::kMaxLifetime));
  const Queue* of_default = setter_of(Key::kDefaultLifetime);
  if (of_default == nullptr) return keys;
  // An inherited default is also cut to the maximum of each queue on its way down.
  for (const Queue* queue : path_up(tree, leaf)) {
    if (queue == of_default) break;
    if (queue != of_maximum && reader.of(*queue).long_integer(Key::kMaxLifetime) == leaf.default_lifetime_s)
      keys.push_back(own(tree, *queue, Key::kMaxLifetime));
  }
  if (reader.of(*of_default).long_integer(Key::kDefaultLifetime) == leaf.default_lifetime_s)
    keys.push_back(own(tree, *of_default, Key::kDefaultLifetime));
  return keys;
}

}  // namespace capsched::remedy
