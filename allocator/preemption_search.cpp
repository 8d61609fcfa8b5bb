#include "allocator/preemption_search.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>

#include "allocator/gang.hpp"
#include "allocator/node_index.hpp"

namespace capsched::alloc {
namespace {

/// Usable nodes that could take a whole gang.
struct Site {
  int tier = 0;
  double load = 0;
  std::string_view path;
  std::vector<Node*> nodes;
};

std::int64_t fit_when_empty(const Books& books, const Node& node, const Ask& ask) {
  std::int64_t count = ask.batch();
  for (std::size_t type = 0; type < books.shares.counted(); ++type) {
    if (ask.size[type] > 0) count = std::min(count, node.capacity[type] / ask.size[type]);
  }
  return count;
}

void add_site(const Books& books, const Ask& ask, const Domain& domain, std::vector<Node*> nodes,
              std::vector<Site>& sites) {
  Amounts used(books.shares.types());
  Amounts total(books.shares.types());
  std::int64_t fits = 0;
  for (const Node* node : nodes) {
    used.add(node->used);
    total.add(node->capacity);
    fits += fit_when_empty(books, *node, ask);
  }
  if (fits >= ask.batch())
    sites.push_back({domain.tier, books.shares.dominant_share(used, total), domain.path, std::move(nodes)});
}

// The lowest tier first, and there the emptiest, which takes the fewest evictions.
std::vector<Site> sites_for(const Books& books, const Ask& ask) {
  std::vector<Site> sites;
  if (!follows_topology(ask)) {
    std::vector<Node*> all;
    for (const auto& node : books.nodes) {
      if (node && is_usable(*node, ask)) all.push_back(node.get());
    }
    static const Domain anywhere;
    add_site(books, ask, anywhere, std::move(all), sites);
    return sites;
  }
  const Topology& topology = *books.topology;
  std::vector<std::vector<Node*>> inside(topology.size());
  std::vector<std::int64_t> own(topology.size());
  for (const Slot slot : ask.containers.slots(books.containers)) ++own[books.containers[slot].node->domain];
  for (std::size_t at = topology.size(); at-- > 0;) {
    const Domain& domain = topology[at];
    for (Node* node : domain.nodes) {
      if (is_usable(*node, ask)) inside[at].push_back(node);
    }
    if (at > 0) {
      own[domain.parent] += own[at];
      inside[domain.parent].insert(inside[domain.parent].end(), inside[at].begin(), inside[at].end());
    }
    const bool too_high = ask.gang->mode == TopologyMode::kHard && domain.tier > ask.gang->tier;
    if (!too_high && own[at] == ask.held) add_site(books, ask, domain, std::move(inside[at]), sites);
  }
  std::sort(sites.begin(), sites.end(), [](const Site& a, const Site& b) {
    return std::tie(a.tier, a.load, a.path) < std::tie(b.tier, b.load, b.path);
  });
  return sites;
}

// Where the gang goes as things stand in the trial; empty if it does not fit.
std::vector<Node*> plan_by_topology(Books& books, const Ask& ask) {
  const GangFit fit = fit_gang(books, ask, ask.batch());
  return fit.containers < ask.batch() ? std::vector<Node*>{} : plan_gang(books, ask, ask.batch(), fit);
}

// A blacklist, or the running containers of a gang, make an ask like no other.
std::vector<std::int64_t> shape_of(const Ask& ask) {
  std::vector<std::int64_t> shape{ask.batch()};
  for (std::size_t type = 0; type < ask.size.size(); ++type) shape.push_back(ask.size[type]);
  if (!ask.app->blacklist.empty()) shape.push_back(static_cast<std::int64_t>(ask.serial));
  if (!follows_topology(ask)) return shape;
  const GangSpec& gang = *ask.gang;
  shape.insert(shape.end(), {static_cast<std::int64_t>(gang.mode), gang.tier, gang.subgroup_size,
                             gang.subgroup_tier, ask.held > 0 ? static_cast<std::int64_t>(ask.serial) : -1});
  return shape;
}

}  // namespace

std::optional<Eviction> VictimSearch::settle_on(std::vector<Node*> nodes, Harm harm,
                                                std::span<const Slot> likely) {
  if (nodes.empty()) return std::nullopt;
  std::optional<std::vector<Slot>> victims = trial_.place(nodes, harm, likely);
  if (!victims) return std::nullopt;
  return Eviction{std::move(nodes), std::move(*victims)};
}

// Mostly the best victim's node will do, and then no other donor's containers need be looked at.
std::optional<Eviction> VictimSearch::follow_best_victims(Donors& donors, Progress& progress) {
  while (progress.misses_left > 0) {
    if (progress.victims.empty()) {
      if (progress.next_app == progress.apps.size()) break;
      const App& app = *progress.apps[progress.next_app++];
      if (donors.still_gives(app)) progress.victims = trial_.oldest_first(app);
      continue;
    }
    Node* node = trial_.node_of_victim(progress.victims.back());
    if (node != nullptr) {
      if (auto found = settle_on({node}, Harm::kContainer, std::span(progress.victims).last(1))) {
        ++progress.misses_left;
        return found;
      }
      --progress.misses_left;
    }
    progress.victims.pop_back();
  }
  progress.misses_left = 0;
  return std::nullopt;
}

std::optional<Eviction> VictimSearch::find_one(const Ask& ask, Donors& donors, Progress& progress) {
  // With a free node only a limit can be in the way, and another node would not change that.
  if (Node* free = choose_node(books_, ask)) return settle_on({free}, donors.worst_harm());
  // On a non-exclusive label any donor may have borrowed containers, which go first.
  if (ask.lane->partition->lends_to == nullptr) {
    if (auto found = follow_best_victims(donors, progress)) return found;
  }
  if (std::ranges::none_of(progress.apps, [&donors](const App* app) { return donors.still_gives(*app); }))
    return std::nullopt;
  if (!progress.nodes) progress.nodes = trial_.nodes_with_victims(progress.apps);
  const std::vector<Node*>& nodes = *progress.nodes;
  const std::size_t harms = static_cast<std::size_t>(donors.worst_harm()) + 1;
  for (std::size_t& tried = progress.tried; tried < harms * nodes.size(); ++tried) {
    if (auto found = settle_on({nodes[tried % nodes.size()]}, kHarms[tried / nodes.size()])) return found;
  }
  return std::nullopt;
}

// Counts the free room, then clears node after node, the emptiest first, until the gang fits.
std::vector<Node*> VictimSearch::gang_nodes_among(const Ask& ask, const std::vector<Node*>& nodes,
                                                  Harm harm) {
  const auto wanted = static_cast<std::size_t>(ask.batch());
  std::vector<Node*> room;
  std::vector<std::tuple<double, std::uint32_t, Node*, std::int64_t>> by_load;
  for (Node* node : nodes) {
    const std::int64_t fits = std::min(containers_that_fit(books_, *node, ask), ask.batch());
    room.insert(room.end(), std::min<std::size_t>(fits, wanted - room.size()), node);
    by_load.emplace_back(books_.shares.dominant_share(node->used, node->capacity), node->name_rank, node,
                         fits);
  }
  std::sort(by_load.begin(), by_load.end());
  const auto plan = [&] {
    if (room.size() < wanted) return std::vector<Node*>{};
    return follows_topology(ask) ? plan_by_topology(books_, ask) : room;
  };
  std::vector<Node*> chosen = plan();
  const Trial::Mark start = trial_.mark();
  for (auto& [load, name, node, fits] : by_load) {
    while (chosen.empty() && fits < ask.batch() && trial_.make_room(*node, ++fits, harm)) {
      room.push_back(node);
      chosen = plan();
    }
  }
  trial_.undo(start);
  return chosen;
}

std::optional<Eviction> VictimSearch::find_gang(const Ask& ask, Harm worst) {
  if (follows_topology(ask)) {
    // This also builds the topology.
    std::vector<Node*> free = plan_by_topology(books_, ask);
    if (!free.empty()) return settle_on(std::move(free), worst);
  }
  const std::vector<Site> sites = sites_for(books_, ask);
  for (const Harm harm : kHarms) {
    if (harm > worst) break;
    for (const Site& site : sites) {
      if (auto found = settle_on(gang_nodes_among(ask, site.nodes, harm), harm)) return found;
    }
  }
  return std::nullopt;
}

std::optional<Eviction> VictimSearch::find(Ask& ask, Donors& donors) {
  trial_.begin(ask, donors);
  const bool single = ask.batch() == 1 && !follows_topology(ask);
  const auto [entry, added] = progress_.try_emplace({donors.kind(), shape_of(ask)});
  Progress& progress = entry->second;
  if (added) {
    progress.apps = donors.apps();
    progress.hopeless = progress.apps.empty();
    if (single && !progress.hopeless) progress.victims = trial_.noticed_containers();
  }
  if (progress.hopeless) return std::nullopt;
  std::optional<Eviction> found =
      single ? find_one(ask, donors, progress) : find_gang(ask, donors.worst_harm());
  progress.hopeless = !found;
  return found;
}

}  // namespace capsched::alloc
