#include "tests/allocator/topology_model.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

namespace capsched::test {
namespace {

// The nodes that sit directly in a domain are its child "./".
std::string address(const NodeSpec& node) { return node.rack + "/./"; }

struct Fraction {
  Amount top = 0;
  Amount bottom = 1;
  bool operator<(const Fraction& other) const { return top * other.bottom < other.top * bottom; }
};

// Each domain's tier.
std::map<std::string, int> tiers(const World& world) {
  std::map<std::string, int> all;
  for (const auto& [id, node] : world.nodes) {
    std::string path = node.rack + "/";
    for (int tier = 1; !path.empty(); ++tier) {
      all[path] = std::max(all[path], tier);
      path.pop_back();
      path.erase(path.rfind('/') + 1);
    }
  }
  return all;
}

std::vector<NodeId> usable_in(const World& world, const AskSpec& ask, const std::string& domain) {
  std::vector<NodeId> nodes;
  for (const auto& [id, node] : world.nodes) {
    if (address(node).starts_with(domain) && twin_usable(node, ask)) nodes.push_back(id);
  }
  return nodes;
}

std::int64_t fits_on(const World& world, const AskSpec& ask, const std::vector<NodeId>& nodes) {
  std::int64_t count = 0;
  for (const NodeId node : nodes) {
    const Resources& capacity = world.nodes[index_of(node)].spec.capacity;
    for (Resources used = twin_usage(world, node) + ask.size;
         fits_in(used, capacity, world.settings.calculator); used += ask.size)
      ++count;
  }
  return count;
}

Fraction fill_on(const World& world, const AskSpec& ask, const std::vector<NodeId>& nodes,
                 std::int64_t count) {
  Resources used;
  Resources total;
  for (const NodeId node : nodes) {
    used += twin_usage(world, node);
    total += world.nodes[index_of(node)].spec.capacity;
  }
  Fraction sum;
  Amount terms = 0;
  for (std::size_t type = 0; type < ask.size.size(); ++type) {
    if (ask.size[type] == 0 || total[type] == 0) continue;
    sum = {sum.top * total[type] + (used[type] + ask.size[type] * count) * sum.bottom,
           sum.bottom * total[type]};
    ++terms;
  }
  return {sum.top, sum.bottom * terms};
}

std::int64_t own_in(const World& world, AppId app, AskKey key, const std::string& domain) {
  return std::count_if(world.containers.begin(), world.containers.end(),
                       [&](const RunningContainer& container) {
                         return container.spec.app == app && container.spec.ask == key &&
                                address(world.nodes[index_of(container.spec.node)].spec).starts_with(domain);
                       });
}

// One level down from each of `level`, keeping what has a fitting node. "./" stays as it is.
std::set<std::string> children_that_fit(const World& world, const AskSpec& ask,
                                        const std::set<std::string>& level) {
  std::set<std::string> children;
  for (const std::string& domain : level) {
    for (const NodeId node : usable_in(world, ask, domain)) {
      const std::string path = address(world.nodes[index_of(node)].spec);
      if (fits_on(world, ask, {node}) == 0) continue;
      children.insert(path == domain ? path : path.substr(0, path.find('/', domain.size()) + 1));
    }
  }
  return children;
}

}  // namespace

std::optional<std::string> model_domain(const World& world, AppId app, const World::Ask& ask,
                                        std::int64_t count) {
  const GangSpec gang = ask.spec.gang.value_or(GangSpec{});
  std::optional<std::string> best;
  int best_tier = 0;
  Fraction best_fill;
  for (const auto& [domain, tier] : tiers(world)) {
    if (gang.mode == TopologyMode::kHard && tier > gang.tier) continue;
    if (own_in(world, app, ask.key, domain) != own_in(world, app, ask.key, "/")) continue;
    const std::vector<NodeId> nodes = usable_in(world, ask.spec, domain);
    if (fits_on(world, ask.spec, nodes) < count) continue;
    const Fraction fill = fill_on(world, ask.spec, nodes, count);
    if (best && (tier > best_tier || (tier == best_tier && !(best_fill < fill)))) continue;
    best = domain;
    best_tier = tier;
    best_fill = fill;
  }
  return best;
}

std::optional<NodeId> model_node(const World& world, AppId app, const World::Ask& ask,
                                 const std::string& domain) {
  std::set<std::string> level{domain};
  for (std::set<std::string> above; level != above;) {
    above = level;
    level = children_that_fit(world, ask.spec, above);
    std::int64_t most = 0;
    for (const std::string& child : level) most = std::max(most, own_in(world, app, ask.key, child));
    std::erase_if(level, [&](const std::string& child) { return own_in(world, app, ask.key, child) < most; });
  }
  std::map<std::string, NodeId> by_name;
  for (const std::string& rack : level) {
    for (const NodeId node : usable_in(world, ask.spec, rack)) {
      if (fits_on(world, ask.spec, {node}) > 0) by_name[world.nodes[index_of(node)].spec.name] = node;
    }
  }
  std::optional<NodeId> best;
  for (const auto& [name, node] : by_name) {
    if (!best || fill_on(world, ask.spec, {*best}, 1) < fill_on(world, ask.spec, {node}, 1)) best = node;
  }
  return best;
}

}  // namespace capsched::test
