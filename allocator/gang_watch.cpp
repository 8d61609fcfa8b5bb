#include "allocator/gang_watch.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "allocator/demand_index.hpp"
#include "allocator/domains.hpp"
#include "allocator/gang.hpp"
#include "allocator/node_index.hpp"

namespace capsched::alloc {
namespace {

// Each one takes memory for every node. Gangs of further shapes are tried whenever room is freed.
constexpr std::size_t kMaxWatches = 256;

// The plain one comes first, since more gangs can share it. Parts count only while none has started.
std::vector<GangShape> shapes_of(const Ask& ask) {
  std::vector<GangShape> shapes{{.size = ask.size}};
  if (ask.held == 0 && ask.gang->subgroup_size > 1)
    shapes.push_back({ask.size, ask.gang->subgroup_size, ask.gang->subgroup_tier});
  if (!ask.app->blacklist.empty())
    shapes.emplace_back(GangShape(shapes.back())).blacklist = ask.app->blacklist;
  return shapes;
}

GangWatch* watch_for(Partition& partition, const GangShape& shape) {
  const auto found = std::ranges::find(partition.watches.by_shape, shape, &GangWatch::shape);
  return found == partition.watches.by_shape.end() ? nullptr : &*found;
}

bool is_idle(const GangWatch& watch) {
  const auto empty = [](const auto& entry) { return entry.second.empty(); };
  return std::ranges::all_of(watch.by_ceiling, empty) && std::ranges::all_of(watch.by_domain, empty);
}

void wake_for_domain(GangWatch& watch, std::size_t domain, int tier) {
  const std::uint64_t fits = ordinal(watch.in_domain[domain]);
  for (auto& [ceiling, lot] : watch.by_ceiling) {
    if (tier <= ceiling) unpark_up_to(lot, fits);
  }
  if (const auto bound = watch.by_domain.find(domain); bound != watch.by_domain.end())
    unpark_up_to(bound->second, fits);
}

void recount_node(const Books& books, const Partition& partition, GangWatch& watch, const Node& node) {
  const Topology& topology = *books.topology;
  const GangShape& shape = watch.shape;
  std::int64_t& fits = watch.on_node[index_of(node.id)];
  std::int64_t gain = fits_for_watch(books, partition, shape, node) - fits;
  fits += gain;
  for (std::size_t domain = node.domain; gain != 0; domain = topology[domain].parent) {
    const std::int64_t before = std::exchange(watch.in_domain[domain], watch.in_domain[domain] + gain);
    if (gain > 0) wake_for_domain(watch, domain, topology[domain].tier);
    if (domain == 0) return;
    if (topology[domain].tier <= shape.part_tier && topology[topology[domain].parent].tier > shape.part_tier)
      gain = shape.in_whole_parts(before + gain) - shape.in_whole_parts(before);
  }
}

GangWatch* start_watch(Books& books, Partition& partition, const GangShape& shape) {
  GangWatches& watches = partition.watches;
  if (watches.by_shape.size() == kMaxWatches) return nullptr;
  if (!books.topology) books.topology = build_topology(books.nodes);
  watches.listed.resize(books.nodes.size());
  GangWatch& watch = watches.by_shape.emplace_back();
  watch.shape = shape;
  watch.on_node.resize(books.nodes.size());
  watch.in_domain.resize(books.topology->size());
  for (const auto& node : books.nodes) {
    if (node) recount_node(books, partition, watch, *node);
  }
  return &watch;
}

// The widest domain under the ceiling that holds all the gang's containers.
std::optional<std::size_t> widest_home(const Books& books, const Ask& ask) {
  const std::vector<std::int64_t> inside = count_own(books, ask).inside;
  for (std::size_t domain = 0; domain < inside.size(); ++domain) {
    if (inside[domain] == ask.held && (*books.topology)[domain].tier <= ask.gang->tier) return domain;
  }
  return std::nullopt;
}

bool park_if_short(const Books& books, GangWatch& watch, Ask& ask, std::int64_t count) {
  const std::int64_t needed = watch.shape.in_whole_parts(count);
  if (ask.held > 0 && ask.gang->mode == TopologyMode::kHard) {
    const std::optional<std::size_t> home = widest_home(books, ask);
    if (home && watch.in_domain[*home] >= needed) return false;
    park(ask, watch.by_domain[home.value_or(0)], ordinal(home ? needed : kUnlimited));
    return true;
  }
  const int ceiling = highest_tier(*ask.gang);
  for (std::size_t domain = 0; domain < watch.in_domain.size(); ++domain) {
    if (watch.in_domain[domain] >= needed && (*books.topology)[domain].tier <= ceiling) return false;
  }
  park(ask, watch.by_ceiling[ceiling], ordinal(needed));
  return true;
}

}  // namespace

std::int64_t fits_for_watch(const Books& books, const Partition& partition, const GangShape& shape,
                            const Node& node) {
  if (!has_room(books, node, shape.size) || node.partition != &partition || !takes_containers(node.state) ||
      node.closed)
    return 0;
  const bool outside_parts = shape.part_size > 1 && (*books.topology)[node.domain].tier > shape.part_tier;
  return outside_parts || is_listed(node, shape.blacklist) ? 0 : copies_that_fit(books, node, shape.size);
}

void update_watches(const Books& books, Partition& partition) {
  GangWatches& watches = partition.watches;
  watches.by_shape.remove_if(is_idle);
  for (GangWatch& watch : watches.by_shape) {
    for (const Node* node : watches.changed) recount_node(books, partition, watch, *node);
  }
  for (const Node* node : watches.changed) watches.listed[index_of(node->id)] = false;
  watches.changed.clear();
}

void end_watches(Partition& partition) {
  for (GangWatch& watch : partition.watches.by_shape) {
    for (auto& [ceiling, lot] : watch.by_ceiling) unpark_up_to(lot);
    for (auto& [domain, lot] : watch.by_domain) unpark_up_to(lot);
  }
  partition.watches = {};
}

bool park_if_watched(const Books& books, Ask& ask, std::int64_t count) {
  Partition& partition = *ask.lane->partition;
  return !partition.watches.by_shape.empty() &&
         std::ranges::any_of(shapes_of(ask), [&](const GangShape& shape) {
           GangWatch* watch = watch_for(partition, shape);
           return watch != nullptr && park_if_short(books, *watch, ask, count);
         });
}

bool park_and_watch(Books& books, Ask& ask, std::int64_t count) {
  Partition& partition = *ask.lane->partition;
  update_watches(books, partition);
  return std::ranges::any_of(shapes_of(ask), [&](const GangShape& shape) {
    GangWatch* watch = watch_for(partition, shape);
    if (watch == nullptr) watch = start_watch(books, partition, shape);
    return watch != nullptr && park_if_short(books, *watch, ask, count);
  });
}

}  // namespace capsched::alloc
