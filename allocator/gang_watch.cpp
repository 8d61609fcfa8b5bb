#include "allocator/gang_watch.hpp"

#include "allocator/demand_index.hpp"
#include "allocator/gang.hpp"
#include "allocator/node_index.hpp"

namespace capsched::alloc {
namespace {

// Each one takes memory for every node. Gangs of further sizes are tried whenever room is freed.
constexpr std::size_t kMaxWatches = 256;

GangWatch* watch_for(const Ask& ask) {
  for (GangWatch& watch : ask.lane->partition->watches.by_size) {
    if (watch.size == ask.size) return &watch;
  }
  return nullptr;
}

// Any of them has the watch's size and label.
const Ask* any_gang(const GangWatch& watch) {
  for (const auto& [ceiling, lot] : watch.by_ceiling) {
    if (!lot.empty()) return lot.front().item;
  }
  return nullptr;
}

void wake_for_domain(GangWatch& watch, int tier, std::int64_t fits) {
  for (auto& [ceiling, lot] : watch.by_ceiling) {
    while (tier <= ceiling && !lot.empty() && lot.front().rank.value <= ordinal(fits))
      unpark(*lot.front().item);
  }
}

void recount_node(const Books& books, GangWatch& watch, const Node& node, const Ask& gang) {
  const Topology& topology = *books.topology;
  std::int64_t& fits = watch.on_node[index_of(node.id)];
  const std::int64_t gain = containers_that_fit(books, node, gang) - fits;
  if (gain == 0) return;
  fits += gain;
  for (std::size_t domain = node.domain;; domain = topology[domain].parent) {
    watch.in_domain[domain] += gain;
    if (gain > 0) wake_for_domain(watch, topology[domain].tier, watch.in_domain[domain]);
    if (domain == 0) return;
  }
}

}  // namespace

void update_watches(const Books& books, Partition& partition) {
  GangWatches& watches = partition.watches;
  for (auto watch = watches.by_size.begin(); watch != watches.by_size.end();) {
    const Ask* gang = any_gang(*watch);
    if (gang == nullptr) {
      watch = watches.by_size.erase(watch);
      continue;
    }
    for (const Node* node : watches.changed) recount_node(books, *watch, *node, *gang);
    ++watch;
  }
  for (const Node* node : watches.changed) watches.listed[index_of(node->id)] = false;
  watches.changed.clear();
}

void end_watches(Partition& partition) {
  for (const GangWatch& watch : partition.watches.by_size) {
    for (const auto& [ceiling, lot] : watch.by_ceiling) {
      while (!lot.empty()) unpark(*lot.front().item);
    }
  }
  partition.watches = {};
}

bool park_if_watched(const Books& books, Ask& ask, std::int64_t count) {
  GangWatch* watch = watch_for(ask);
  if (watch == nullptr || !ask.app->blacklist.empty()) return false;
  const int ceiling = highest_tier(*ask.gang);
  for (std::size_t domain = 0; domain < watch->in_domain.size(); ++domain) {
    if (watch->in_domain[domain] >= count && (*books.topology)[domain].tier <= ceiling) return false;
  }
  park(ask, watch->by_ceiling[ceiling], ordinal(count));
  return true;
}

bool park_and_watch(Books& books, Ask& ask, std::int64_t count) {
  if (!ask.app->blacklist.empty()) return false;
  GangWatches& watches = ask.lane->partition->watches;
  update_watches(books, *ask.lane->partition);
  if (watch_for(ask) == nullptr && watches.by_size.size() < kMaxWatches) {
    if (!books.topology) books.topology = build_topology(books.nodes);
    watches.listed.resize(books.nodes.size());
    GangWatch& watch = watches.by_size.emplace_back();
    watch.size = ask.size;
    watch.on_node.resize(books.nodes.size());
    watch.in_domain.resize(books.topology->size());
    for (const auto& node : books.nodes) {
      if (node) recount_node(books, watch, *node, ask);
    }
  }
  return park_if_watched(books, ask, count);
}

}  // namespace capsched::alloc
