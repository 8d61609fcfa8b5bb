#include "tests/allocator/topology_model.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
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
    for (Resources all = ask.size; has_room(world, node, all); all += ask.size) ++count;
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

// Of the domains where `count` containers fit and that are `allowed`, the lowest and then the fullest.
std::optional<std::string> best_domain(const World& world, const AskSpec& ask, std::int64_t count,
                                       const std::function<bool(const std::string&, int)>& allowed) {
  std::optional<std::string> best;
  int best_tier = 0;
  Fraction best_fill;
  for (const auto& [domain, tier] : tiers(world)) {
    const std::vector<NodeId> nodes = usable_in(world, ask, domain);
    if (fits_on(world, ask, nodes) < count) continue;
    const Fraction fill = fill_on(world, ask, nodes, count);
    if (best && (tier > best_tier || (tier == best_tier && !(best_fill < fill)))) continue;
    if (!allowed(domain, tier)) continue;
    best = domain;
    best_tier = tier;
    best_fill = fill;
  }
  return best;
}

// The node in the domain for one container.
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

// Starts containers one by one in its own copy of the world.
class Trial {
 public:
  Trial(World world, AppId app, const World::Ask& ask)
      : world_(std::move(world)), app_(app), ask_(ask), gang_(ask.spec.gang.value_or(GangSpec{})) {}

  // Empty unless all fit.
  std::vector<NodeId> run(const std::string& domain, std::int64_t count) && {
    const bool in_one_part = own("/") > 0 && tiers(world_).at(domain) <= gang_.subgroup_tier;
    if (gang_.subgroup_size == 0 || in_one_part) {
      start(domain, count);
    } else {
      start_parts(domain, count);
    }
    return std::ssize(nodes_) == count ? nodes_ : std::vector<NodeId>{};
  }

 private:
  [[nodiscard]] std::int64_t own(const std::string& domain) const {
    return own_in(world_, app_, ask_.key, domain);
  }

  void start(const std::string& domain, std::int64_t count) {
    if (fits_on(world_, ask_.spec, usable_in(world_, ask_.spec, domain)) < count) return;
    for (; count > 0; --count) {
      nodes_.push_back(model_node(world_, app_, ask_, domain).value_or(NodeId{}));
      world_.containers.push_back({{}, {app_, ask_.key, nodes_.back(), ask_.spec.size}});
    }
  }

  // The widest domains that a part may span.
  [[nodiscard]] std::vector<std::string> cells() const {
    std::vector<std::string> widest;
    for (const auto& [domain, tier] : tiers(world_)) {
      if (tier <= gang_.subgroup_tier && (widest.empty() || !domain.starts_with(widest.back())))
        widest.push_back(domain);
    }
    return widest;
  }

  void start_parts(const std::string& top, std::int64_t count) {
    const std::int64_t size = gang_.subgroup_size;
    std::int64_t unstarted = (own("/") + ask_.spec.count + size - 1) / size;
    std::set<std::pair<std::int64_t, std::string>> open;
    for (const std::string& cell : cells()) {
      unstarted -= (own(cell) + size - 1) / size;
      if (own(cell) % size != 0) open.emplace(size - own(cell) % size, cell);
    }
    for (const auto& [lacking, cell] : open) start(cell, std::min(lacking, count - std::ssize(nodes_)));
    for (; unstarted > 0 && std::ssize(nodes_) < count; --unstarted) {
      const std::int64_t part = std::min(size, count - std::ssize(nodes_));
      const auto domain = best_domain(world_, ask_.spec, part, [&](const std::string& path, int tier) {
        return path.starts_with(top) && tier <= gang_.subgroup_tier;
      });
      if (!domain) return;
      start(*domain, part);
    }
  }

  World world_;
  AppId app_;
  const World::Ask& ask_;
  GangSpec gang_;
  std::vector<NodeId> nodes_;
};

bool may_use(const World& world, AppId app, const World::Ask& ask, std::int64_t count,
             const std::string& domain, int tier) {
  const GangSpec gang = ask.spec.gang.value_or(GangSpec{});
  if (gang.mode == TopologyMode::kNone && domain != "/") return false;
  if (gang.mode == TopologyMode::kHard && tier > gang.tier) return false;
  if (own_in(world, app, ask.key, domain) != own_in(world, app, ask.key, "/")) return false;
  return gang.subgroup_size == 0 || !Trial(world, app, ask).run(domain, count).empty();
}

}  // namespace

std::vector<NodeId> model_nodes(const World& world, AppId app, const World::Ask& ask, std::int64_t count) {
  const auto domain = best_domain(world, ask.spec, count, [&](const std::string& path, int tier) {
    return may_use(world, app, ask, count, path, tier);
  });
  return domain ? Trial(world, app, ask).run(*domain, count) : std::vector<NodeId>{};
}

bool model_fits(const World& world, AppId app, const World::Ask& ask, std::int64_t count) {
  const auto has_room_in = [&](const std::string& domain) {
    return fits_on(world, ask.spec, usable_in(world, ask.spec, domain)) >= count;
  };
  if (!is_tiered(ask.spec)) return has_room_in("/");
  return std::ranges::any_of(tiers(world), [&](const auto& domain) {
    return has_room_in(domain.first) && may_use(world, app, ask, count, domain.first, domain.second);
  });
}

}  // namespace capsched::test
