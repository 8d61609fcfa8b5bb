#include "tests/allocator/twin_limits.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>

#include "tests/allocator/twin_lending.hpp"

namespace capsched::test {
namespace {

LabelId label_of(const World& world, const ContainerSpec& container) {
  return world.nodes[index_of(container.node)].spec.label;
}

Resources guarantee(const World& world, QueueId queue, LabelId label) {
  const Resources total = twin_total(world, label);
  const Resources& min = limits_of(world, queue, label).min;
  const Resources& least = world.settings.minimum_allocation;
  return shares(world, min, total) >= shares(world, least, total) ? min : least;
}

// Applies `each` to every counted resource type.
Resources by_type(const World& world, const std::function<double(std::size_t)>& each) {
  Resources result;
  for (std::size_t type = 0; type < counted(world); ++type) result.set(type, static_cast<Amount>(each(type)));
  return result;
}

Resources in_steps(const World& world, const Resources& amounts, bool up) {
  return by_type(world, [&](std::size_t type) {
    const auto step = static_cast<double>(std::max<Amount>(1, world.settings.minimum_allocation[type]));
    const double steps = static_cast<double>(amounts[type]) / step;
    return (up ? std::ceil(steps) : std::floor(steps)) * step;
  });
}

std::set<std::string> active_users(const World& world, QueueId leaf) {
  std::set<std::string> runnable;
  std::set<std::string> asking;
  for (const auto& app : world.apps) {
    if (app.spec.queue != leaf) continue;
    if (app.spec.runnable && twin_admitted(app.spec)) runnable.insert(app.spec.user);
    for (const auto& ask : app.asks) {
      if (ask.spec.count > 0) asking.insert(app.spec.user);
    }
  }
  std::erase_if(asking, [&](const std::string& user) { return !runnable.contains(user); });
  return asking;
}

Resources current_capacity(const World& world, const Resources& floor, const Resources& total,
                           const std::map<std::string, Resources>& used) {
  double ratios = 0;
  for (const auto& [user, amounts] : used) {
    float largest = 0;
    for (std::size_t type = 0; type < counted(world); ++type) {
      if (amounts[type] > 0)
        largest = std::max(largest, static_cast<float>(amounts[type]) / static_cast<float>(total[type]));
    }
    ratios += std::min(largest, 16.0F);
  }
  const Resources consumed =
      in_steps(world,
               by_type(world,
                       [&](std::size_t type) -> double {
                         const double exact = static_cast<double>(total[type]) * static_cast<float>(ratios);
                         return counted(world) == 1 ? exact + 0.5 : std::ceil(static_cast<float>(exact));
                       }),
               true);
  return shares(world, consumed, total) < shares(world, floor, total)
             ? floor
             : consumed + world.settings.minimum_allocation;
}

float weight_of(const QueueSpec& queue, const std::string& user) {
  return queue.user_weights.contains(user) ? queue.user_weights.at(user) : 1;
}

Resources user_ceiling(const World& world, QueueId leaf, LabelId label) {
  const float factor = world.queues[index_of(leaf)].user_limit_factor;
  const QueueLimits& limits = limits_of(world, leaf, label);
  if (factor == -1 || limits.min.is_zero()) return in_steps(world, limits.max, false);
  const Resources floor = guarantee(world, leaf, label);
  return by_type(world, [&](std::size_t type) { return static_cast<double>(floor[type]) * factor; });
}

// Rounds and weighs the leaf's limit for the application's user.
bool exceeds(const World& world, const AppSpec& app, const Resources& used, const Resources& base) {
  const Resources rounded = in_steps(world, base, true);
  const float weight = weight_of(world.queues[index_of(app.queue)], app.user);
  const Resources limit =
      by_type(world, [&](std::size_t type) { return static_cast<double>(rounded[type]) * weight; });
  Resources cluster;
  for (const auto& label : world.labels) cluster += twin_total(world, label.id);
  return shares(world, used, cluster) > shares(world, in_steps(world, limit, false), cluster);
}

bool capability_allows(const World& world, QueueId queue, const AskSpec& ask) {
  for (const auto& [type, most] : limits_of(world, queue, ask.label).capability) {
    if (ask.size[type] > 0 && twin_usage(world, queue, ask.label)[type] + ask.size[type] > most) return false;
  }
  return true;
}

}  // namespace

std::size_t counted(const World& world) {
  return world.settings.calculator == Calculator::kDominant ? world.settings.resource_types : 1;
}

const QueueLimits& limits_of(const World& world, QueueId queue, LabelId label) {
  return world.labels[index_of(label)].limits[index_of(queue)];
}

std::vector<QueueId> lineage(const World& world, QueueId queue) {
  std::vector<QueueId> path{queue};
  while (path.front() != kRootQueue) path.insert(path.begin(), world.queues[index_of(path.front())].parent);
  return path;
}

bool is_below(const World& world, QueueId leaf, QueueId queue) {
  while (leaf > queue) leaf = world.queues[index_of(leaf)].parent;
  return leaf == queue;
}

const AppSpec& app_of(const World& world, AppId app) {
  return std::ranges::find(world.apps, app, &World::App::id)->spec;
}

std::vector<double> shares(const World& world, const Resources& amounts, const Resources& total) {
  std::vector<double> all;
  for (std::size_t type = 0; type < counted(world); ++type) {
    all.push_back(total[type] == 0 ? 0
                                   : static_cast<double>(amounts[type]) / static_cast<double>(total[type]));
  }
  std::sort(all.begin(), all.end(), std::greater{});
  return all;
}

bool over_limit(const World& world, const AppSpec& app, LabelId label, bool borrowing) {
  const QueueSpec& queue = world.queues[index_of(app.queue)];
  const Resources total = twin_total(world, label);
  std::map<std::string, Resources> used;
  for (const auto& [id, container] : world.containers) {
    const AppSpec& other = app_of(world, container.app);
    if (other.queue == app.queue && label_of(world, container) == label) used[other.user] += container.size;
  }
  const std::set<std::string> active = active_users(world, app.queue);
  Resources shared = world.settings.minimum_allocation;
  float weights = 0;
  for (const std::string& user : active) {
    shared += used[user];
    weights += weight_of(queue, user);
  }

  const Resources floor = guarantee(world, app.queue, label);
  const Resources capacity = current_capacity(world, floor, total, used);
  const Resources even = by_type(world, [&](std::size_t type) {
    return weights == 0 ? 0 : std::ceil(static_cast<float>(shared[type]) / weights);
  });
  const Resources least = by_type(world, [&](std::size_t type) {
    return std::ceil(std::floor(static_cast<double>(capacity[type]) * queue.minimum_user_limit_percent) /
                     100);
  });
  const Resources most = borrowing ? total : user_ceiling(world, app.queue, label);
  Resources limit = shares(world, even, total) >= shares(world, least, total) ? even : least;
  if (shares(world, limit, total) > shares(world, most, total)) limit = most;
  return exceeds(world, app, used[app.user], limit);
}

bool over_ceiling(const World& world, const AppSpec& app, LabelId label, const Resources& used) {
  return exceeds(world, app, used, user_ceiling(world, app.queue, label));
}

bool queue_allows(const World& world, QueueId queue, QueueId leaf, const AskSpec& ask) {
  const QueueLimits& limits = limits_of(world, queue, ask.label);
  const Resources after = twin_usage(world, queue, ask.label) + ask.size;
  return limits.accessible && capability_allows(world, queue, ask) &&
         fits_in(after, limits.max, world.settings.calculator) && !takes_unlent_room(world, queue, leaf, ask);
}

bool queues_allow(const World& world, QueueId leaf, const AskSpec& ask) {
  return std::ranges::all_of(lineage(world, leaf),
                             [&](QueueId queue) { return queue_allows(world, queue, leaf, ask); });
}

Amount queue_limit(const World& world, QueueId queue, LabelId label, std::size_t type) {
  const QueueLimits& limits = limits_of(world, queue, label);
  Amount limit = type < counted(world) ? limits.max[type] : kUnlimited;
  for (const auto& [capped, most] : limits.capability) limit = capped == type ? std::min(limit, most) : limit;
  return limit;
}

std::vector<double> queue_order(const World& world, QueueId leaf, LabelId label) {
  const Resources total = twin_total(world, label);
  const auto share = [&](const Resources& amounts) { return shares(world, amounts, total).front(); };
  std::vector<double> order{share(twin_usage(world, kRootQueue, label)), static_cast<double>(label)};
  for (const QueueId queue : lineage(world, leaf)) {
    const QueueLimits& limits = limits_of(world, queue, label);
    const float capacity = limits.absolute_capacity.value_or(static_cast<float>(share(limits.min)));
    const double used = share(twin_usage(world, queue, label)) + share(held_under(world, queue, label));
    const double base = capacity > 0 ? share(guarantee(world, queue, label)) : 0;
    const auto served = static_cast<float>(base > 0 ? used / base : used);
    order.insert(order.end(), {limits.accessible ? 0.0 : 1.0, capacity > 0 ? 0.0 : 1.0,
                               served < 1 ? 0.0 : 1.0, -1.0 * world.queues[index_of(queue)].priority, served,
                               -capacity, static_cast<double>(queue)});
  }
  return order;
}

bool twin_admitted(const AppSpec& app) {
  return app.admitted || std::none_of(app.minimum.begin(), app.minimum.end(),
                                      [](const MinimumPart& part) { return part.gang; });
}

Resources twin_total(const World& world, LabelId label) {
  Resources total;
  for (const auto& [id, node] : world.nodes) {
    if (node.label != label) continue;
    if (node.state == NodeState::kRunning || node.state == NodeState::kSilent) total += node.capacity;
    if (node.state == NodeState::kDecommissioning) total += twin_usage(world, id);
  }
  return total;
}

Resources twin_usage(const World& world, QueueId queue, LabelId label) {
  Resources used;
  for (const auto& [id, container] : world.containers) {
    if (label_of(world, container) == label && is_below(world, app_of(world, container.app).queue, queue))
      used += container.size;
  }
  return used;
}

Resources twin_usage(const World& world, NodeId node) {
  Resources used;
  for (const auto& [id, container] : world.containers) {
    if (container.node == node) used += container.size;
  }
  return used;
}

Resources user_usage(const World& world, const AppSpec& app, LabelId label) {
  Resources used;
  for (const auto& [id, container] : world.containers) {
    const AppSpec& other = app_of(world, container.app);
    if (other.queue == app.queue && other.user == app.user && label_of(world, container) == label)
      used += container.size;
  }
  return used;
}

Resources held_under(const World& world, QueueId queue, LabelId label) {
  Resources held;
  for (const World::Hold& hold : world.holds) {
    const World::App& app = *std::ranges::find(world.apps, hold.app, &World::App::id);
    const AskSpec& ask = std::ranges::find(app.asks, hold.ask, &World::Ask::key)->spec;
    if (ask.label != label || !is_below(world, app.spec.queue, queue)) continue;
    for (std::int64_t at = 0; at < hold.containers; ++at) held += ask.size;
  }
  return held;
}

bool has_room(const World& world, NodeId node, const Resources& size) {
  Resources taken = twin_usage(world, node) + size;
  if (world.claimed.contains(node)) taken += world.claimed.at(node);
  if (world.stopping.contains(node)) taken += world.stopping.at(node);
  return fits_in(taken, world.nodes[index_of(node)].spec.capacity, world.settings.calculator);
}

bool twin_usable(const NodeSpec& node, const AskSpec& ask) {
  return node.label == ask.label && node.state == NodeState::kRunning;
}

}  // namespace capsched::test
