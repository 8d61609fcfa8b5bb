// Lets gangs that no domain has room for wait at no cost to the others.
//
// All such gangs of one shape share one count of fits per domain. It follows each node that
// changes, and a gang comes back only when a domain under its ceiling has room for all its containers.
#pragma once

#include <algorithm>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "allocator/gang/planner.hpp"
#include "allocator/index/demand_index.hpp"

namespace capsched::alloc {

/// What decides how many of a gang's containers fit where.
struct GangShape {
  [[nodiscard]] std::int64_t in_whole_parts(std::int64_t containers) const {
    return containers / part_size * part_size;
  }
  bool operator==(const GangShape&) const = default;

  Amounts size;
  std::int64_t part_size = 1;
  int part_tier = 0;
  std::set<std::string> blacklist;
};

class DomainWatches {
 public:
  DomainWatches(const SchedulerState& state, const GangPlanner& planner, DemandIndex& demand)
      : state_(state), planner_(planner), demand_(demand) {}

  /// Call it when what fits on the node may have changed.
  void follow(const Node& node) {
    Label* label = labels_.find(*node.partition);
    if (label == nullptr || label->watches.empty() || label->listed[node.row]) return;
    label->listed[node.row] = true;
    label->changed.push_back(&node);
  }

  /// Catches up with those nodes, and brings back the gangs that now have room. It can wait until room
  /// grows: meanwhile the counts are only too high.
  void update(const Partition& partition) {
    Label* label = labels_.find(partition);
    if (label == nullptr) return;
    const auto is_empty = [](const auto& keyed) { return keyed.second.empty(); };
    label->watches.remove_if([&](const Watch& watch) {
      return std::ranges::all_of(watch.by_ceiling, is_empty) &&
             std::ranges::all_of(watch.by_domain, is_empty);
    });
    for (Watch& watch : label->watches) {
      for (const Node* node : label->changed) recount(*node, partition, watch);
    }
    for (const Node* node : label->changed) label->listed[node->row] = false;
    label->changed.clear();
  }

  [[nodiscard]] bool is_behind(const Partition& partition) const {
    return !labels_.of(partition).changed.empty();
  }

  /// Brings back all gangs. The watches last no longer than the topology.
  void end_all() {
    for (const auto& partition : state_.partitions()) {
      for (Watch& watch : labels_[*partition].watches) {
        for (auto& [ceiling, list] : watch.by_ceiling) demand_.unpark_up_to(list);
        for (auto& [domain, list] : watch.by_domain) demand_.unpark_up_to(list);
      }
    }
    labels_.clear();
  }

  /// Parks the gang if its shape is watched and no domain has room for its next proposal. Returns whether it
  /// did.
  bool park_if_watched(const Ask& ask) {
    return !labels_.of(ask.partition()).watches.empty() && park(ask, false);
  }

  /// The same with exact counts. It starts a watch if need be, which looks at every node.
  bool park_and_watch(const Ask& ask) {
    update(ask.partition());
    return park(ask, true);
  }

  void audit(Audit& audit, const Partition& partition) const {
    for (const Watch& watch : labels_.of(partition).watches) {
      const Topology& topology = planner_.topology();
      const GangShape& shape = watch.shape;
      std::vector<std::int64_t> sums(topology.size());
      for (std::size_t domain = topology.size(); domain-- > 0;) {
        const int tier = topology[domain].tier;
        for (const Node* node : topology[domain].nodes) sums[domain] += fits_on(*node, partition, shape);
        for (const std::size_t child : topology[domain].children)
          sums[domain] += tier > shape.part_tier ? shape.in_whole_parts(sums[child]) : sums[child];
        audit.expect(is_behind(partition) ? sums[domain] <= watch.in_domain[domain]
                                          : sums[domain] == watch.in_domain[domain],
                     "its count of room for gangs");
        for (const auto& [ceiling, list] : watch.by_ceiling) {
          if (tier <= ceiling) check_list(audit, list, sums[domain]);
        }
      }
      for (const auto& [domain, list] : watch.by_domain) check_list(audit, list, sums[domain]);
    }
  }

  /// No gang in the list may wait for that much room or less.
  static void check_list(Audit& audit, const WaitList& list, std::int64_t room) {
    audit.check_ranking(list, "its list of waiting gangs");
    audit.expect(list.first_up_to(ordinal(room)) == nullptr, "a gang's wait for room");
  }

 private:
  /// How many containers of one shape fit where, and the gangs that wait for more, ranked by what they need.
  struct Watch {
    GangShape shape;
    std::vector<std::int64_t> on_node;
    std::vector<std::int64_t> in_domain;  // above the parts' tier, only those in whole parts
    std::map<int, WaitList> by_ceiling;
    std::map<std::size_t, WaitList> by_domain;  // hard gangs that their running containers tie to one
  };
  struct Label {
    std::list<Watch> watches;
    NodeList changed;          // since the counts were updated
    std::vector<bool> listed;  // by node: whether it is in `changed`
  };

  std::int64_t fits_on(const Node& node, const Partition& partition, const GangShape& shape) const {
    if (!has_room(state_, node, shape.size) || node.partition != &partition || !is_open(node)) return 0;
    const Topology& topology = planner_.topology();
    const bool outside_parts =
        shape.part_size > 1 && topology[topology.domain_of(node)].tier > shape.part_tier;
    return outside_parts || is_listed(node, shape.blacklist) ? 0 : copies_that_fit(state_, node, shape.size);
  }

  void recount(const Node& node, const Partition& partition, Watch& watch) {
    const Topology& topology = planner_.topology();
    const GangShape& shape = watch.shape;
    const auto wake_for = [&](std::size_t domain) {
      const std::uint64_t fits = ordinal(watch.in_domain[domain]);
      for (auto& [ceiling, list] : watch.by_ceiling) {
        if (topology[domain].tier <= ceiling) demand_.unpark_up_to(list, fits);
      }
      if (const auto tied = watch.by_domain.find(domain); tied != watch.by_domain.end())
        demand_.unpark_up_to(tied->second, fits);
    };
    std::int64_t gain = fits_on(node, partition, shape) - watch.on_node[node.row];
    watch.on_node[node.row] += gain;
    for (std::size_t domain = topology.domain_of(node); gain != 0; domain = topology[domain].parent) {
      const std::int64_t before = std::exchange(watch.in_domain[domain], watch.in_domain[domain] + gain);
      if (gain > 0) wake_for(domain);
      if (domain == 0) return;
      if (topology[domain].tier <= shape.part_tier &&
          topology[topology[domain].parent].tier > shape.part_tier)
        gain = shape.in_whole_parts(before + gain) - shape.in_whole_parts(before);
    }
  }

  bool park(const Ask& ask, bool may_start_watch) {
    std::list<Watch>& watches = labels_[ask.partition()].watches;
    return std::ranges::any_of(shapes_of(ask), [&](const GangShape& shape) {
      const auto found = std::ranges::find(watches, shape, &Watch::shape);
      if (found != watches.end()) return park_if_short(*found, ask);
      return may_start_watch && watches.size() < kMaxWatches &&
             park_if_short(start(ask.partition(), shape), ask);
    });
  }

  Watch& start(const Partition& partition, const GangShape& shape) {
    Label& label = labels_[partition];
    label.listed.resize(state_.nodes().size());
    Watch& watch = label.watches.emplace_back();
    watch.shape = shape;
    watch.on_node.resize(state_.nodes().size());
    watch.in_domain.resize(planner_.topology().size());
    for (const auto& node : state_.nodes()) {
      if (node) recount(*node, partition, watch);
    }
    return watch;
  }

  bool park_if_short(Watch& watch, const Ask& ask) {
    const std::int64_t needed = watch.shape.in_whole_parts(ask.batch());
    if (ask.allocated() > 0 && ask.gang->mode == TopologyMode::kHard) {
      const std::optional<std::size_t> home = widest_home(planner_.view(ask));
      if (home && watch.in_domain[*home] >= needed) return false;
      demand_.park(ask, watch.by_domain[home.value_or(0)], ordinal(home ? needed : kUnlimited));
      return true;
    }
    const Topology& topology = planner_.topology();
    const int ceiling = highest_tier(*ask.gang);
    for (std::size_t domain = 0; domain < watch.in_domain.size(); ++domain) {
      if (watch.in_domain[domain] >= needed && topology[domain].tier <= ceiling) return false;
    }
    demand_.park(ask, watch.by_ceiling[ceiling], ordinal(needed));
    return true;
  }

  // Each one takes memory for every node. Gangs of further shapes are tried whenever room is freed.
  static constexpr std::size_t kMaxWatches = 256;

  // The plain one comes first, since more gangs can share it. Parts count only while none has started.
  static std::vector<GangShape> shapes_of(const Ask& ask) {
    std::vector<GangShape> shapes{{.size = ask.size}};
    if (ask.allocated() == 0 && ask.gang->subgroup_size > 1)
      shapes.push_back({ask.size, ask.gang->subgroup_size, ask.gang->subgroup_tier});
    if (!ask.app->blacklist.empty())
      shapes.emplace_back(GangShape(shapes.back())).blacklist = ask.app->blacklist;
    return shapes;
  }

  // The widest domain under the ceiling that holds all the gang's containers.
  static std::optional<std::size_t> widest_home(const GangView& view) {
    const std::vector<std::int64_t> inside = count_own(view).inside;
    for (std::size_t domain = 0; domain < inside.size(); ++domain) {
      if (inside[domain] == view.ask.allocated() && view.topology[domain].tier <= view.ask.gang->tier)
        return domain;
    }
    return std::nullopt;
  }

  const SchedulerState& state_;
  const GangPlanner& planner_;
  DemandIndex& demand_;
  SideTable<Partition, Label> labels_;
};

}  // namespace capsched::alloc
