// Whether gangs would fit if nothing ran, or nothing but some AMs.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "allocator/base/shortages.hpp"
#include "allocator/gang/planner.hpp"

namespace capsched::alloc {

/// What stays on some nodes.
using TakenRoom = std::map<const Node*, Amounts>;

class EmptyCluster {
 public:
  EmptyCluster(const SchedulerState& state, const GangPlanner& planner) : state_(state), planner_(planner) {}

  /// Call it when a node comes, goes or changes.
  void forget() {
    ++generation_;
    counts_.clear();
  }
  /// How often it has.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  /// The domain that has room for the most of a gang, of those that it may use.
  [[nodiscard]] GangFit fit(const MinimumPart& gang, const TakenRoom& taken = {}) const {
    const Topology& topology = planner_.topology();
    const Amounts size(gang.size, state_.types());
    std::vector<std::int64_t> direct = counts_for(gang.label, size);
    for (const auto& [node, room] : taken) {
      direct[topology.domain_of(*node)] +=
          copies_on(*node, gang.label, size, &room) - copies_on(*node, gang.label, size, nullptr);
    }
    return best_domain(gang, std::move(direct));
  }

  /// Why the gangs of an application's minimum fit nowhere, wherever its AM runs; nothing if they do fit.
  [[nodiscard]] std::optional<Wait> refusal(std::span<const MinimumPart> minimum) const {
    if (auto wait = first_unfit(minimum, {})) return wait;
    const auto am = std::ranges::find(minimum, false, &MinimumPart::gang);
    if (am == minimum.end()) return std::nullopt;
    const Amounts size(am->size, state_.types());
    std::optional<Wait> wait;
    std::set<std::pair<std::size_t, SizeKey>> tried;  // by domain and capacity
    for (const auto& node : state_.nodes()) {
      if (!node || copies_on(*node, am->label, size, nullptr) == 0) continue;
      if (!tried.emplace(planner_.topology().domain_of(*node), size_key(node->capacity, state_.counted()))
               .second)
        continue;
      wait = first_unfit(minimum, {{node.get(), size}});
      if (!wait) break;
      wait->used = 1;
    }
    return wait;
  }

 private:
  // Each takes memory for every domain.
  static constexpr std::size_t kMostSizes = 256;

  std::int64_t copies_on(const Node& node, LabelId label, const Amounts& size, const Amounts* taken) const {
    if (node.partition->label != label || !takes_containers(node.state)) return 0;
    std::int64_t count = std::numeric_limits<std::uint32_t>::max();
    for (std::size_t type = 0; type < state_.counted(); ++type) {
      const Amount room = node.capacity[type] - (taken != nullptr ? (*taken)[type] : 0);
      if (room < 0) return 0;
      if (size[type] > 0) count = std::min(count, room / size[type]);
    }
    return count;
  }

  // By domain, on the nodes that lie directly in it.
  const std::vector<std::int64_t>& counts_for(LabelId label, const Amounts& size) const {
    if (counts_.size() >= kMostSizes) counts_.clear();
    const auto [entry, added] = counts_.try_emplace({label, size_key(size, state_.counted())});
    if (!added) return entry->second;
    const Topology& topology = planner_.topology();
    entry->second.resize(topology.size());
    for (const auto& node : state_.nodes()) {
      if (node) entry->second[topology.domain_of(*node)] += copies_on(*node, label, size, nullptr);
    }
    return entry->second;
  }

  GangFit best_domain(const MinimumPart& gang, std::vector<std::int64_t> fits) const {
    const Topology& topology = planner_.topology();
    const std::int64_t part = gang.topology.subgroup_size;
    std::vector<PartRoom> rooms(part > 0 ? topology.size() : 0);
    GangFit best;
    for (std::size_t at = topology.size(); at-- > 0;) {
      const Domain& domain = topology[at];
      const bool is_split = part > 0 && domain.tier > gang.topology.subgroup_tier;
      const std::int64_t containers =
          is_split ? rooms[at].containers(gang.count, part) : std::min(fits[at], gang.count);
      if (domain.tier <= highest_tier(gang.topology) && containers >= best.containers)
        best = {at, containers};
      if (at == 0) break;
      fits[domain.parent] += fits[at];
      if (part > 0) rooms[domain.parent].add(is_split ? rooms[at] : PartRoom::of_cell(fits[at], part));
    }
    return best;
  }

  std::optional<Wait> first_unfit(std::span<const MinimumPart> minimum, const TakenRoom& taken) const {
    for (const MinimumPart& gang : minimum) {
      if (!gang.gang || gang.count == 0) continue;
      const GangFit best = fit(gang, taken);
      if (best.containers >= gang.count) continue;
      Wait wait = (best.containers == 0 ? too_large(gang) : std::nullopt)
                      .value_or(Wait{.cause = WaitCause::kAdmissionNoDomain,
                                     .needed = gang.count,
                                     .limit = best.containers,
                                     .domain = best.domain ? planner_.topology()[*best.domain].path : "",
                                     .gang = gang.topology});
      wait.label = gang.label;
      return wait;
    }
    return std::nullopt;
  }

  std::optional<Wait> too_large(const MinimumPart& gang) const {
    std::vector<Amounts> capacities;
    for (const auto& node : state_.nodes()) {
      if (!node || node->partition->label != gang.label || !takes_containers(node->state)) continue;
      if (capacities.empty() || capacities.back() != node->capacity) capacities.push_back(node->capacity);
    }
    return no_node_would_do(state_.counted(), Amounts(gang.size, state_.types()), capacities);
  }

  const SchedulerState& state_;
  const GangPlanner& planner_;
  mutable std::map<std::pair<LabelId, SizeKey>, std::vector<std::int64_t>> counts_;
  std::uint64_t generation_ = 0;
};

}  // namespace capsched::alloc
