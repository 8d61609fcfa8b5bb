// Where a gang's containers go. It only looks: booking the plan is the caller's business.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <tuple>
#include <vector>

#include "allocator/gang/subgroups.hpp"

namespace capsched::alloc {

struct GangFit {
  /// The domain to use or, if the gang fits none, the one that comes closest. A gang that does not
  /// follow the topology has none, and neither has one that is already spread above its ceiling.
  std::optional<std::size_t> domain;
  std::int64_t containers = 0;  ///< how many fit there, node by node; it may stop counting at enough
};

/// Whether the ask is a gang with a mode or with subgroups.
inline bool follows_topology(const Ask& ask) {
  return ask.gang && (ask.gang->mode != TopologyMode::kNone || ask.gang->subgroup_size > 0);
}

/// The gang's ceiling.
inline int highest_tier(const GangSpec& gang) {
  return gang.mode == TopologyMode::kHard ? gang.tier : std::numeric_limits<int>::max();
}

/// Keeps the best domain that it is shown.
class DomainSurvey {
 public:
  explicit DomainSurvey(const GangView& view) : view_(view) {}

  GangFit best_anywhere() {
    survey(0);
    for (std::size_t domain = 0; domain < topology_.size(); ++domain) {
      if (topology_[domain].tier <= ceiling_) consider(domain);
    }
    return best_;
  }

  GangFit best_around(std::size_t anchor) {
    for (std::size_t domain = anchor; topology_[domain].tier <= ceiling_; domain = topology_[domain].parent) {
      survey(domain);
      consider(domain);
      if (best_.containers >= count_ || domain == 0) break;
    }
    return best_;
  }

 private:
  void survey(std::size_t top) {
    tallies_ = tally_domains(view_, top);
    if (ask_.gang->subgroup_size > 0) subgroups_.emplace(view_, tallies_);
  }

  // The least shortfall wins, then the lowest tier, the highest fill and the first name.
  void consider(std::size_t domain) {
    const double fill = tallies_[domain].fill(ask_.size, count_);
    const std::int64_t fits = std::min(subgroups_ ? subgroups_->fit(domain) : tallies_[domain].fits, count_);
    if (best_.domain) {
      const Domain& ours = topology_[domain];
      const Domain& best = topology_[*best_.domain];
      if (std::tie(best_.containers, ours.tier, best_fill_, ours.path) >
          std::tie(fits, best.tier, fill, best.path))
        return;
    }
    best_ = {domain, fits};
    best_fill_ = fill;
  }

  GangView view_;
  const Topology& topology_ = view_.topology;
  const Ask& ask_ = view_.ask;
  std::int64_t count_ = ask_.batch();
  int ceiling_ = highest_tier(*ask_.gang);
  std::vector<Tally> tallies_;
  std::optional<Subgroups> subgroups_;
  GangFit best_;
  double best_fill_ = 0;
};

class GangPlanner {
 public:
  GangPlanner(const SchedulerState& state, Trials trials) : state_(state), trials_(trials) {}

  /// It is built when a gang needs it.
  [[nodiscard]] const Topology& topology() const {
    return topology_ ? *topology_ : topology_.emplace(state_);
  }
  [[nodiscard]] GangView view(const Ask& ask) const { return {state_, topology(), ask}; }

  /// Call it when a node comes, goes or changes its rack. Returns whether there was a topology.
  bool forget_topology() {
    if (!topology_) return false;
    topology_.reset();
    ++generation_;
    return true;
  }

  /// Counts the topologies that have been forgotten.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  // These are about the ask's next proposal.

  [[nodiscard]] GangFit fit(const Ask& ask) const {
    if (!follows_topology(ask)) {
      GangFit fit;
      ask.partition().open_nodes().find(ask.size_class(), [&, count = ask.batch()](const auto& node) {
        fit.containers += containers_that_fit(state_, *node.item, ask);
        return fit.containers >= count;
      });
      return fit;
    }
    DomainSurvey survey(view(ask));
    if (ask.gang->mode == TopologyMode::kNone) return survey.best_around(0);
    if (ask.allocated() == 0) return survey.best_anywhere();
    // The domains that hold the whole gang form a chain, of which the lowest is listed last.
    const std::vector<std::int64_t> inside = count_own(view(ask)).inside;
    return survey.best_around(inside.rend() - std::find(inside.rbegin(), inside.rend(), ask.allocated()) - 1);
  }

  /// A node for each container, or nothing if they do not fit. Empty unless the gang follows the topology.
  [[nodiscard]] std::optional<NodeList> plan(const Ask& ask) const {
    const auto [domain, containers] = fit(ask);
    if (containers < ask.batch()) return std::nullopt;
    if (!domain) return NodeList{};
    const GangView gang = view(ask);
    if (ask.gang->subgroup_size == 0) return nodes_in(gang, count_own(gang), *domain, ask.batch());
    const std::vector<Tally> tallies = tally_domains(gang, *domain);
    Trial trial = trials_.begin();
    return Subgroups(gang, tallies).plan(*domain, trial);
  }

  /// kGangDoesNotFit, if that is so.
  [[nodiscard]] std::optional<Wait> explain(const Ask& ask) const {
    const GangFit best = fit(ask);
    if (best.containers >= ask.batch()) return std::nullopt;
    Wait wait{.cause = WaitCause::kGangDoesNotFit, .needed = ask.batch(), .limit = best.containers};
    if (!follows_topology(ask)) wait.domain = "/";
    if (best.domain) wait.domain = topology()[*best.domain].path;
    wait.left_out = nodes_left_out(ask, best);
    return wait;
  }

  [[nodiscard]] NodesLeftOut nodes_left_out(const Ask& ask, const GangFit& fit = {}) const {
    NodesLeftOut out;
    for (const auto& node : state_.nodes()) {
      if (!node) continue;
      if (node->partition != &ask.partition()) {
        ++out.other_label;
      } else if (!takes_containers(node->state)) {
        ++out.not_running;
      } else if (node->is_reserved() || !has_room(state_, *node, ask.size)) {
        ++(fits_within(state_, ask.size, node->capacity) ? out.full : out.too_small);
      } else if (is_blacklisted(*node, *ask.app)) {
        ++out.blacklisted;
      } else if (follows_topology(ask) && !(fit.domain && topology().lies_in(*node, *fit.domain))) {
        ++out.outside_domain;
      }
    }
    return out;
  }

 private:
  const SchedulerState& state_;
  Trials trials_;
  mutable std::optional<Topology> topology_;
  std::uint64_t generation_ = 0;
};

}  // namespace capsched::alloc
