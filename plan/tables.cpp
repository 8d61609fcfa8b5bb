#include "plan/tables.hpp"

#include <algorithm>
#include <cmath>

#include "engine/limits/leaf_user_limit.hpp"
#include "plan/monitor_reader.hpp"

namespace capsched {
namespace {

std::map<std::string, float> user_weights_in(const Queue& queue) {
  std::map<std::string, float> weights;
  if (!queue.is_leaf()) return weights;
  for (const UserWeights* level = queue.user_weights.get(); level != nullptr;
       level = level->inherited.get()) {
    for (const auto& [user, weight] : level->own)
      weights.emplace(user, std::isfinite(weight.value) ? std::max(weight.value, 0.0F) : 1);
  }
  return weights;
}

AppOrder order_in(const Queue& queue) {
  if (queue.ordering != Ordering::kFair) return AppOrder::kFifo;
  return queue.size_based_weight ? AppOrder::kFairBySize : AppOrder::kFair;
}

}  // namespace

std::vector<QueueSpec> specs_of(const QueueTree& tree, std::size_t first) {
  std::vector<QueueSpec> specs;
  for (std::size_t at = first; at < tree.queues.size(); ++at) {
    const Queue& queue = tree.queues[at];
    const bool by_priority = tree[queue.parent].ordering == Ordering::kPriorityUtilization;
    // No queue's name has a comma, so this path is free for the first copy of one that is listed twice.
    specs.push_back({.path = queue.shadowed ? queue.path + "," + std::to_string(at) : queue.path,
                     .parent = queue.parent,
                     .order = order_in(queue),
                     .minimum_user_limit_percent = queue.user_limit_percent,
                     .user_limit_factor = queue.user_limit_factor,
                     .user_weights = user_weights_in(queue),
                     .priority = by_priority ? queue.priority : 0,
                     .may_lift_user_limit_factor = user_limit_settings(tree.settings, queue).may_lift_factor,
                     .maximum_allocation = queue.max_allocation,
                     .am_share = queue.is_leaf() ? queue.settings_for("")->am_share : 0});
  }
  return specs;
}

std::vector<ResourceCap> caps_of(const Capability* capability) {
  std::vector<ResourceCap> caps;
  if (capability != nullptr) {
    for (const auto& [type, most] : *capability) caps.push_back({type, most});
  }
  return caps;
}

Resources unlent_of(const LendingLimit* limit, const Resources& guarantee) {
  return limit == nullptr ? Resources() : limit->unlent(guarantee);
}

bool masters_borrow_in(const QueueTree& tree) { return MonitorReader(tree).site().boolean(Key::kAmsBorrow); }

LocalityDelay locality_delay_in(const QueueTree& tree) {
  constexpr Millis kHour = 3'600'000;
  const MonitorReader reader(tree);
  const KeyReader keys = reader.scheduler();
  return {.node = keys.integer(Key::kNodeLocalityDelay),
          .rack_additional = keys.integer(Key::kRackLocalityDelay),
          .rack_resets = keys.boolean(Key::kRackLocalityFullReset),
          .heartbeat = std::min(reader.interval(Key::kHeartbeatInterval), kHour)};
}

}  // namespace capsched
