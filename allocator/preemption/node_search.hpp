// Finds the nodes where evictions make an ask's next proposal fit.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "allocator/gang/am_placement.hpp"
#include "allocator/preemption/newest_first.hpp"
#include "allocator/preemption/victim_picker.hpp"

namespace capsched::alloc {

struct Eviction {
  NodeList nodes;  ///< one for each container
  std::vector<Slot> victims;
};

/// One serves a whole round, and does not try again where a like ask has failed.
class NodeSearch {
 public:
  NodeSearch(const SchedulerState& state, const GangPlanner& planner, const AmPlacement& ams,
             const QueueDonors& between, Trial& trial, VictimPicker& victims)
      : state_(state), planner_(planner), ams_(ams), between_(between), trial_(trial), victims_(victims) {}

  /// What it finds stays applied in the trial.
  std::optional<Eviction> find(const Ask& ask, Donors& donors) {
    ask_ = &ask;
    victims_.begin(ask, donors);
    const bool single = ask.batch() == 1 && !follows_topology(ask);
    const auto [entry, added] = progress_.try_emplace({donors.kind(), shape_of(ask)}, donors);
    Progress& progress = entry->second;
    if (added) {
      progress.hopeless = progress.givers.at(0) == nullptr;
      if (single && !progress.hopeless) add_best_last(victims_.noticed_containers(), progress);
    }
    if (progress.hopeless) return std::nullopt;
    std::optional<Eviction> found =
        single ? find_one(ask, donors, progress) : find_gang(ask, donors.worst_harm());
    progress.hopeless = !found;
    return found;
  }

 private:
  using Shape = boost::container::small_vector<std::int64_t, 4>;

  /// What is known for asks of one shape that have the same victims to choose from.
  struct Progress {
    explicit Progress(Donors& donors)
        : givers(donors), misses_left(donors.ground() == Ground::kGuarantee ? 100 : 4) {}

    bool hopeless = false;
    Givers givers;
    std::optional<std::size_t> no_free_node_at;  ///< the size of `victims_nodes_` when none was found

    // A single container first tries the nodes of these victims, the best first.
    std::deque<Slot> victims;
    std::size_t listed = 0;  ///< of the containers between queues, or of the applications within a leaf
    int misses_left;         ///< about the cost of ranking the givers' nodes; each hit earns another

    /// Then it tries all that are worth it, the best first.
    std::optional<NodeList> nodes;
    std::size_t tried = 0;  ///< it counts through them at the least harm, then through them at the next
  };

  std::optional<Eviction> settle_on(NodeList nodes, Harm harm, std::span<const Slot> likely = {}) {
    if (nodes.empty() || !ams_.allows(*ask_, *nodes.front())) return std::nullopt;
    std::optional<std::vector<Slot>> victims = victims_.place(nodes, harm, likely);
    if (!victims) return std::nullopt;
    for (const Slot slot : *victims) victims_nodes_.push_back(state_.containers()[slot].node);
    return Eviction{std::move(nodes), std::move(*victims)};
  }

  // The index still lists the nodes that the trial has filled, so a search that fails is long. Only an
  // eviction can change its result.
  const Node* free_node(const Ask& ask, Progress& progress) const {
    const auto is_found = [&](const Node* node) {
      return (node->fitting() & ask.size_class()) != 0 && has_room(state_, *node, ask.size);
    };
    const std::optional<std::size_t> failed = progress.no_free_node_at;
    const bool may_find =
        !failed || std::ranges::any_of(std::span(victims_nodes_).subspan(*failed), is_found);
    const Node* node = may_find ? choose_node(state_, ask, ask.partition(),
                                              [&](const Node& each) { return ams_.allows(ask, each); })
                                : nullptr;
    progress.no_free_node_at = node == nullptr ? std::optional(victims_nodes_.size()) : std::nullopt;
    return node;
  }

  static void add_best_last(const std::vector<Slot>& slots, Progress& progress) {
    progress.victims.insert(progress.victims.end(), slots.rbegin(), slots.rend());
  }

  // Returns false once there are no more.
  bool list_more_victims(Donors& donors, Progress& progress) {
    if (donors.ground() == Ground::kGuarantee) {
      const Partition& partition = ask_->partition();
      const Slot slot =
          newest_.try_emplace(&partition, state_, between_, partition).first->second.at(progress.listed++);
      if (slot != kNoSlot) progress.victims.push_back(slot);
      return slot != kNoSlot;
    }
    const App* app = progress.givers.at(progress.listed++);
    if (app != nullptr) add_best_last(victims_.oldest_first(*app), progress);
    return app != nullptr;
  }

  // What a kill costs: the work that is lost, and starting again.
  Millis cost_of(Slot slot) const {
    constexpr Millis kRestart = 30'000;
    return age_of(state_.containers()[slot], state_.now()) + kRestart;
  }

  // Nothing if the ask cannot be placed on that victim's node.
  std::optional<Millis> cost_on(const Node& node, Slot victim) {
    const Trial::Mark start = trial_.mark();
    const auto victims = victims_.place({&node}, Harm::kContainer, std::span(&victim, 1));
    trial_.undo(start);
    if (!victims || !ams_.allows(*ask_, node)) return std::nullopt;
    Millis cost = 0;
    for (const Slot slot : *victims) cost += cost_of(slot);
    return cost;
  }

  // The next that could go for the ask, from that position of `victims` on; kNoSlot if there is none.
  Slot victim_at(std::size_t position, Donors& donors, Progress& progress) {
    std::deque<Slot>& victims = progress.victims;
    while (true) {
      while (position == victims.size()) {
        if (!list_more_victims(donors, progress)) return kNoSlot;
      }
      if (victims_.node_of_victim(victims[position]) != nullptr) return victims[position];
      victims.erase(victims.begin() + static_cast<std::ptrdiff_t>(position));
    }
  }

  // Mostly the first victim is enough, and then no other containers need be looked at. If more have to go
  // with it, the nodes of the next few may cost less. Within a leaf, the order of its applications counts for
  // more.
  Slot best_victim(Donors& donors, Progress& progress) {
    constexpr std::size_t kNodesCompared = 8;
    constexpr std::size_t kVictimsCompared = 64;
    const Slot first = victim_at(0, donors, progress);
    if (first == kNoSlot || donors.ground() == Ground::kLeafOrder || victims_.is_enough(first)) return first;
    boost::container::static_vector<const Node*, kNodesCompared> compared;
    std::pair<Millis, Slot> best{kUnlimited, first};
    for (std::size_t at = 0; at < kVictimsCompared && compared.size() < kNodesCompared; ++at) {
      const Slot slot = victim_at(at, donors, progress);
      if (slot == kNoSlot || cost_of(slot) >= best.first) break;
      const Node* node = state_.containers()[slot].node;
      if (std::ranges::count(compared, node) > 0) continue;
      compared.push_back(node);
      const std::optional<Millis> cost = cost_on(*node, slot);
      if (!cost && at == 0) break;
      if (cost && *cost < best.first) best = {*cost, slot};
    }
    return best.second;
  }

  std::optional<Eviction> follow_best_victims(Donors& donors, Progress& progress) {
    for (; progress.misses_left > 0; --progress.misses_left) {
      const Slot slot = best_victim(donors, progress);
      if (slot == kNoSlot) break;
      if (auto found = settle_on({state_.containers()[slot].node}, Harm::kContainer, std::span(&slot, 1))) {
        ++progress.misses_left;
        return found;
      }
      progress.victims.erase(std::ranges::find(progress.victims, slot));
    }
    progress.misses_left = 0;
    return std::nullopt;
  }

  std::optional<Eviction> find_one(const Ask& ask, Donors& donors, Progress& progress) {
    // With a free node only a limit can be in the way, and another node would not change that.
    if (const Node* free = free_node(ask, progress)) return settle_on({free}, donors.worst_harm());
    // On a non-exclusive label any donor may have borrowed containers, which go first.
    if (ask.partition().lends_to == nullptr) {
      if (auto found = follow_best_victims(donors, progress)) return found;
    }
    const std::vector<const App*>& givers = progress.givers.all();
    if (std::ranges::none_of(givers, [&donors](const App* app) { return donors.still_gives(*app); }))
      return std::nullopt;
    if (!progress.nodes) progress.nodes = victims_.nodes_with_victims(givers);
    const NodeList& nodes = *progress.nodes;
    const std::size_t harms = static_cast<std::size_t>(donors.worst_harm()) + 1;
    for (std::size_t& tried = progress.tried; tried < harms * nodes.size(); ++tried) {
      if (auto found = settle_on({nodes[tried % nodes.size()]}, kHarms[tried / nodes.size()])) return found;
    }
    return std::nullopt;
  }

  std::optional<Eviction> find_gang(const Ask& ask, Harm worst) {
    if (auto free = follows_topology(ask) ? planner_.plan(ask) : std::nullopt) return settle_on(*free, worst);
    const std::vector<Site> sites = sites_for(ask);
    for (const Harm harm : kHarms) {
      if (harm > worst) break;
      for (const Site& site : sites) {
        if (auto found = settle_on(gang_nodes_among(ask, site.nodes, harm), harm)) return found;
      }
    }
    return std::nullopt;
  }

  // Counts the free room, then clears node after node, the emptiest first, until the gang fits.
  NodeList gang_nodes_among(const Ask& ask, const NodeList& nodes, Harm harm) {
    const auto wanted = static_cast<std::uint64_t>(ask.batch());
    NodeList room;
    std::vector<std::tuple<double, std::uint32_t, const Node*, std::int64_t>> by_load;
    for (const Node* node : nodes) {
      const std::int64_t fits = std::min(containers_that_fit(state_, *node, ask), ask.batch());
      room.insert(room.end(), std::min<std::uint64_t>(fits, wanted - room.size()), node);
      by_load.emplace_back(state_.calculator().dominant_share(node->used(), node->capacity),
                           node->name_rank(), node, fits);
    }
    std::sort(by_load.begin(), by_load.end());
    const auto plan = [&] {
      if (room.size() < wanted) return NodeList{};
      return follows_topology(ask) ? planner_.plan(ask).value_or(NodeList{}) : room;
    };
    NodeList chosen = plan();
    const Trial::Mark start = trial_.mark();
    for (auto& [load, name, node, fits] : by_load) {
      while (chosen.empty() && fits < ask.batch() && victims_.make_room(*node, ++fits, harm)) {
        room.push_back(node);
        chosen = plan();
      }
    }
    trial_.undo(start);
    return chosen;
  }

  /// Usable nodes that could take a whole gang.
  struct Site {
    int tier = 0;
    double load = 0;
    std::string_view path;
    NodeList nodes;
  };

  void add_site(const Ask& ask, const Domain& domain, NodeList nodes, std::vector<Site>& sites) const {
    Tally sum(state_.types());
    for (const Node* node : nodes) {
      std::int64_t when_empty = ask.batch();
      for (std::size_t type = 0; type < state_.counted(); ++type) {
        if (ask.size[type] > 0) when_empty = std::min(when_empty, node->capacity[type] / ask.size[type]);
      }
      sum.add(when_empty, node->used(), node->capacity);
    }
    const double load = state_.calculator().dominant_share(sum.used, sum.total);
    if (sum.fits >= ask.batch()) sites.push_back({domain.tier, load, domain.path, std::move(nodes)});
  }

  // The lowest tier first, and there the emptiest, which takes the fewest evictions.
  std::vector<Site> sites_for(const Ask& ask) const {
    std::vector<Site> sites;
    if (!follows_topology(ask)) {
      NodeList all;
      for (const auto& node : state_.nodes()) {
        if (node && is_usable(*node, ask)) all.push_back(node.get());
      }
      static const Domain anywhere;
      add_site(ask, anywhere, std::move(all), sites);
      return sites;
    }
    const Topology& topology = planner_.topology();
    std::vector<NodeList> inside(topology.size());
    const std::vector<std::int64_t> own = count_own(planner_.view(ask)).inside;
    for (std::size_t at = topology.size(); at-- > 0;) {
      const Domain& domain = topology[at];
      for (const Node* node : domain.nodes) {
        if (is_usable(*node, ask)) inside[at].push_back(node);
      }
      if (at > 0)
        inside[domain.parent].insert(inside[domain.parent].end(), inside[at].begin(), inside[at].end());
      if (domain.tier <= highest_tier(*ask.gang) && own[at] == ask.allocated())
        add_site(ask, domain, std::move(inside[at]), sites);
    }
    std::ranges::sort(sites, {}, [](const Site& site) { return std::tie(site.tier, site.load, site.path); });
    return sites;
  }

  // A blacklist, an AM's gang, or the running containers of a gang, make an ask like no other.
  Shape shape_of(const Ask& ask) const {
    Shape shape{ask.batch()};
    for (std::size_t type = 0; type < ask.size.size(); ++type) shape.push_back(ask.size[type]);
    if (!ask.app->blacklist.empty() || ams_.concerns(ask))
      shape.push_back(static_cast<std::int64_t>(ask.serial));
    if (!follows_topology(ask)) return shape;
    const GangSpec& gang = *ask.gang;
    shape.insert(shape.end(),
                 {static_cast<std::int64_t>(gang.mode), gang.tier, gang.subgroup_size, gang.subgroup_tier,
                  ask.allocated() > 0 ? static_cast<std::int64_t>(ask.serial) : -1});
    return shape;
  }

  const SchedulerState& state_;
  const GangPlanner& planner_;
  const AmPlacement& ams_;
  const QueueDonors& between_;
  Trial& trial_;
  VictimPicker& victims_;
  std::map<std::pair<Donors::Kind, Shape>, Progress> progress_;
  std::map<const Partition*, NewestFirst> newest_;
  const Ask* ask_ = nullptr;
  NodeList victims_nodes_;  ///< of all that it has found
};

}  // namespace capsched::alloc
