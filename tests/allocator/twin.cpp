#include "tests/allocator/twin.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>

#include "tests/allocator/topology_model.hpp"

namespace capsched::test {
namespace {

std::size_t counted(const World& world) {
  return world.settings.calculator == Calculator::kDominant ? world.settings.resource_types : 1;
}

const AppSpec& owner(const World& world, const ContainerSpec& container) {
  return std::find_if(world.apps.begin(), world.apps.end(),
                      [&](const auto& app) { return app.id == container.app; })
      ->spec;
}

LabelId label_of(const World& world, const ContainerSpec& container) {
  return world.nodes[index_of(container.node)].spec.label;
}

const QueueLimits& limits_of(const World& world, QueueId queue, LabelId label) {
  return world.labels[index_of(label)].limits[index_of(queue)];
}

// The queue and its ancestors, the root first.
std::vector<QueueId> lineage(const World& world, QueueId queue) {
  std::vector<QueueId> path{queue};
  while (path.front() != kRootQueue) path.insert(path.begin(), world.queues[index_of(path.front())].parent);
  return path;
}

// The largest first, so that vectors of them compare as Hadoop's calculators do.
std::vector<double> shares(const World& world, const Resources& amounts, const Resources& total) {
  std::vector<double> all;
  for (std::size_t type = 0; type < counted(world); ++type) {
    all.push_back(total[type] == 0 ? 0
                                   : static_cast<double>(amounts[type]) / static_cast<double>(total[type]));
  }
  std::sort(all.begin(), all.end(), std::greater{});
  return all;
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

bool over_limit(const World& world, const AppSpec& app, LabelId label) {
  const QueueSpec& queue = world.queues[index_of(app.queue)];
  const Resources total = twin_total(world, label);
  std::map<std::string, Resources> used;
  for (const auto& [id, container] : world.containers) {
    const AppSpec& other = owner(world, container);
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
  const Resources most = user_ceiling(world, app.queue, label);
  Resources limit = shares(world, even, total) >= shares(world, least, total) ? even : least;
  if (shares(world, limit, total) > shares(world, most, total)) limit = most;
  return exceeds(world, app, used[app.user], limit);
}

bool queues_allow(const World& world, QueueId leaf, const AskSpec& ask) {
  const std::vector<QueueId> path = lineage(world, leaf);
  return std::all_of(path.begin(), path.end(), [&](QueueId queue) {
    const QueueLimits& limits = limits_of(world, queue, ask.label);
    const Resources after = twin_usage(world, queue, ask.label) + ask.size;
    for (const auto& [type, most] : limits.capability) {
      if (ask.size[type] > 0 && after[type] > most) return false;
    }
    return limits.accessible && fits_in(after, limits.max, world.settings.calculator);
  });
}

std::optional<NodeId> plain_node(const World& world, const AskSpec& ask) {
  bool custom = false;
  for (std::size_t type = kVcores + 1; type < ask.size.size(); ++type) custom |= ask.size[type] > 0;
  std::set<std::tuple<double, std::string, NodeId>> fitting;
  for (const auto& [id, node] : world.nodes) {
    if (!twin_usable(node, ask)) continue;
    const Resources used = twin_usage(world, id);
    if (!fits_in(used + ask.size, node.capacity, world.settings.calculator)) continue;
    double sum = 0;
    int terms = 0;
    for (std::size_t type = 0; type < counted(world); ++type) {
      if (node.capacity[type] == 0) continue;
      sum += static_cast<double>(used[type]) / static_cast<double>(node.capacity[type]);
      ++terms;
    }
    fitting.emplace((custom ? -sum : sum) / terms, node.name, id);
  }
  return fitting.empty() ? std::nullopt : std::optional(std::get<NodeId>(*fitting.begin()));
}

// Starts the ask's next containers one by one in a copy of the world; nothing if any is refused.
std::vector<NodeId> try_ask(const World& before, const World::App& app, const World::Ask& ask) {
  if (!plain_node(before, ask.spec)) return {};
  World world = before;
  for (auto& [id, node] : world.nodes) {
    // A silent node takes no containers, and still adds to the total.
    const bool listed = app.spec.blacklist.contains(node.name) || app.spec.blacklist.contains(node.rack);
    if (listed && node.state == NodeState::kRunning) node.state = NodeState::kSilent;
  }
  const auto running = std::count_if(world.containers.begin(), world.containers.end(), [&](const auto& c) {
    return c.spec.app == app.id && c.spec.ask == ask.key;
  });
  const GangSpec gang = ask.spec.gang.value_or(GangSpec{});
  const std::int64_t count = std::clamp<std::int64_t>(gang.min - running, 1, ask.spec.count);
  const bool tiered = gang.mode != TopologyMode::kNone || gang.subgroup_size > 0;
  const std::vector<NodeId> plan = tiered ? model_nodes(world, app.id, ask, count) : std::vector<NodeId>{};
  if (tiered && plan.empty()) return {};
  std::vector<NodeId> nodes;
  while (std::ssize(nodes) < count) {
    const std::optional<NodeId> node = tiered ? plan[nodes.size()] : plain_node(world, ask.spec);
    if (!node || !queues_allow(world, app.spec.queue, ask.spec) ||
        over_limit(world, app.spec, ask.spec.label))
      return {};
    nodes.push_back(*node);
    world.containers.push_back({{}, {app.id, ask.key, *node, ask.spec.size}});
  }
  return nodes;
}

// The lower goes first: the label's key, then each queue's from the root down.
std::vector<double> queue_order(const World& world, QueueId leaf, LabelId label) {
  const Resources total = twin_total(world, label);
  const auto share = [&](const Resources& amounts) { return shares(world, amounts, total).front(); };
  std::vector<double> order{share(twin_usage(world, kRootQueue, label)), static_cast<double>(label)};
  for (const QueueId queue : lineage(world, leaf)) {
    const QueueLimits& limits = limits_of(world, queue, label);
    const float capacity = limits.absolute_capacity.value_or(static_cast<float>(share(limits.min)));
    const double used = share(twin_usage(world, queue, label));
    const double base = capacity > 0 ? share(guarantee(world, queue, label)) : 0;
    const auto served = static_cast<float>(base > 0 ? used / base : used);
    order.insert(order.end(), {capacity > 0 ? 0.0 : 1.0, served < 1 ? 0.0 : 1.0,
                               -1.0 * world.queues[index_of(queue)].priority, served, -capacity,
                               static_cast<double>(queue)});
  }
  return order;
}

Amount app_order(const World& world, const World::App& app) {
  Amount memory = 0;
  for (const auto& [id, container] : world.containers)
    memory += container.app == app.id ? container.size[kMemory] : 0;
  return world.queues[index_of(app.spec.queue)].order == AppOrder::kFair ? memory : -app.spec.priority;
}

Resources minimum_on(const AppSpec& app, LabelId label) {
  Resources sum;
  for (const MinimumPart& part : app.minimum) {
    for (std::int64_t at = 0; part.label == label && at < part.count; ++at) sum += part.size;
  }
  return sum;
}

bool queue_admits(const World& world, QueueId queue, LabelId label, const Resources& minimum) {
  Resources sum = minimum;
  for (const auto& [id, other, asks] : world.apps) {
    const std::vector<QueueId> path = lineage(world, other.queue);
    if ((other.admitted || (other.runnable && twin_admitted(other))) &&
        std::count(path.begin(), path.end(), queue) > 0)
      sum += minimum_on(other, label);
  }
  const QueueLimits& limits = limits_of(world, queue, label);
  for (std::size_t type = 0; type < counted(world); ++type) {
    if (minimum[type] > 0 && sum[type] > limits.max[type]) return false;
  }
  for (const auto& [type, most] : limits.capability) {
    if (minimum[type] > 0 && sum[type] > most) return false;
  }
  return limits.accessible;
}

bool label_admits(const World& world, const AppSpec& app, LabelId label) {
  const Resources minimum = minimum_on(app, label);
  if (minimum.is_zero()) return true;
  for (const QueueId queue : lineage(world, app.queue)) {
    if (!queue_admits(world, queue, label, minimum)) return false;
  }
  std::set<bool> too_much;
  for (const MinimumPart& last : app.minimum) {
    if (last.gang && last.label == label && last.count > 0)
      too_much.insert(exceeds(world, app, minimum - last.size, user_ceiling(world, app.queue, label)));
  }
  return too_much != std::set{true};
}

}  // namespace

bool twin_admitted(const AppSpec& app) {
  return app.admitted || std::none_of(app.minimum.begin(), app.minimum.end(),
                                      [](const MinimumPart& part) { return part.gang; });
}

void twin_admit(World& world) {
  std::map<std::pair<int, AppId>, AppSpec*> in_order;
  for (auto& app : world.apps) {
    if (!twin_admitted(app.spec)) in_order[{-app.spec.priority, app.id}] = &app.spec;
  }
  for (const auto& entry : in_order) {
    AppSpec& app = *entry.second;
    app.admitted = std::all_of(world.labels.begin(), world.labels.end(),
                               [&](const auto& label) { return label_admits(world, app, label.id); });
  }
}

std::optional<Decision> twin_decide(const World& world, const std::set<AskName>& resting) {
  std::map<std::pair<QueueId, LabelId>, std::vector<double>> orders;
  std::map<std::tuple<std::vector<double>, Amount, AskName>, std::pair<const World::App*, const World::Ask*>>
      in_order;
  for (const auto& app : world.apps) {
    for (const auto& ask : app.asks) {
      const AskName name = name_of(app.id, ask.key);
      if (!app.spec.runnable || !twin_admitted(app.spec) || ask.spec.count == 0 || resting.contains(name))
        continue;
      std::vector<double>& order = orders[{app.spec.queue, ask.spec.label}];
      if (order.empty()) order = queue_order(world, app.spec.queue, ask.spec.label);
      in_order[{order, app_order(world, app), name}] = {&app, &ask};
    }
  }
  for (const auto& [order, entry] : in_order) {
    std::vector<NodeId> nodes = try_ask(world, *entry.first, *entry.second);
    if (!nodes.empty()) return Decision{entry.first->id, entry.second->key, std::move(nodes)};
  }
  return std::nullopt;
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
    if (label_of(world, container) != label) continue;
    QueueId above = owner(world, container).queue;
    while (above > queue) above = world.queues[index_of(above)].parent;
    if (above == queue) used += container.size;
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

bool twin_usable(const NodeSpec& node, const AskSpec& ask) {
  return node.label == ask.label && node.state == NodeState::kRunning;
}

}  // namespace capsched::test
