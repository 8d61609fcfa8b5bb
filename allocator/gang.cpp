#include "allocator/gang.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "allocator/domains.hpp"
#include "allocator/node_index.hpp"
#include "allocator/subgroups.hpp"

namespace capsched::alloc {
namespace {

// Keeps the best domain that it is shown.
class DomainSurvey {
 public:
  DomainSurvey(const Books& books, const Ask& ask, std::int64_t count)
      : books_(books),
        topology_(*books.topology),
        ask_(ask),
        count_(count),
        ceiling_(highest_tier(*ask.gang)) {}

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
    tallies_ = tally_domains(books_, ask_, top);
    if (ask_.gang->subgroup_size > 0) subgroups_.emplace(books_, ask_, count_, tallies_);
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

  const Books& books_;
  const Topology& topology_;
  const Ask& ask_;
  std::int64_t count_;
  int ceiling_;
  std::vector<Tally> tallies_;
  std::optional<Subgroups> subgroups_;
  GangFit best_;
  double best_fill_ = 0;
};

}  // namespace

bool follows_topology(const Ask& ask) {
  return ask.gang && (ask.gang->mode != TopologyMode::kNone || ask.gang->subgroup_size > 0);
}

int highest_tier(const GangSpec& gang) {
  return gang.mode == TopologyMode::kHard ? gang.tier : std::numeric_limits<int>::max();
}

GangFit fit_gang(Books& books, const Ask& ask, std::int64_t count) {
  if (!follows_topology(ask)) {
    GangFit fit;
    ask.lane->partition->emptiest.find(ask.size_class, [&](const auto& entry) {
      fit.containers += containers_that_fit(books, *entry.item, ask);
      return fit.containers >= count;
    });
    return fit;
  }
  if (!books.topology) books.topology = build_topology(books.nodes);
  DomainSurvey survey(books, ask, count);
  if (ask.gang->mode == TopologyMode::kNone) return survey.best_around(0);
  if (ask.held == 0) return survey.best_anywhere();
  // The domains that hold the whole gang form a chain, of which the lowest is listed last.
  const std::vector<std::int64_t> inside = count_own(books, ask).inside;
  return survey.best_around(inside.rend() - std::find(inside.rbegin(), inside.rend(), ask.held) - 1);
}

std::vector<Node*> plan_gang(const Books& books, const Ask& ask, std::int64_t count, const GangFit& fit) {
  if (!fit.domain) return {};
  if (ask.gang->subgroup_size == 0) return nodes_in(books, ask, count_own(books, ask), *fit.domain, count);
  const std::vector<Tally> tallies = tally_domains(books, ask, *fit.domain);
  return Subgroups(books, ask, count, tallies).plan(*fit.domain);
}

}  // namespace capsched::alloc
