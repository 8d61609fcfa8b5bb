#include "allocator/gang.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "allocator/node_index.hpp"

namespace capsched::alloc {
namespace {

// The mean, over the requested resources, of (used + request) / total. It is in units of 2^-40, so that
// fills which are equal as fractions compare equal.
double fill_of(const Amounts& used, const Amounts& total, const Amounts& size, std::int64_t count) {
  long double sum = 0;
  int terms = 0;
  for (std::size_t type = 0; type < size.size(); ++type) {
    if (size[type] == 0 || total[type] == 0) continue;
    sum += (used[type] + static_cast<long double>(size[type]) * count) / total[type];
    ++terms;
  }
  return terms == 0 ? 0 : static_cast<double>(std::rint(sum / terms * 0x1p40L));
}

// The gang's containers in each domain's subtree, and directly in it.
struct OwnCounts {
  std::vector<std::int64_t> inside;
  std::vector<std::int64_t> direct;
};

OwnCounts count_own(const Books& books, const Ask& ask) {
  const Topology& topology = *books.topology;
  OwnCounts own{.direct = std::vector<std::int64_t>(topology.size())};
  for (const Slot slot : ask.containers.slots(books.containers))
    ++own.direct[books.containers[slot].node->domain];
  own.inside = own.direct;
  for (std::size_t domain = topology.size() - 1; domain > 0; --domain)
    own.inside[topology[domain].parent] += own.inside[domain];
  return own;
}

// Counts fits upward from the nodes, and keeps the best domain that it is shown.
class DomainSurvey {
 public:
  struct Tally {
    std::int64_t fits = 0;
    Amounts used;
    Amounts total;
  };

  DomainSurvey(const Books& books, const Ask& ask, std::int64_t count)
      : books_(books),
        topology_(*books.topology),
        ask_(ask),
        count_(count),
        ceiling_(ask.gang->mode == TopologyMode::kHard ? ask.gang->tier : std::numeric_limits<int>::max()) {}

  GangFit best_anywhere() {
    tally(0, true);
    return best_;
  }

  GangFit best_around(std::size_t anchor) {
    for (std::size_t domain = anchor; topology_[domain].tier <= ceiling_; domain = topology_[domain].parent) {
      consider(domain, tally(domain, false));
      if (best_.containers >= count_ || domain == 0) break;
    }
    return best_;
  }

 private:
  Tally tally(std::size_t domain, bool consider_each) {
    Tally sum{0, Amounts(ask_.size.size()), Amounts(ask_.size.size())};
    for (const Node* node : topology_[domain].nodes) {
      if (!is_usable(*node, ask_)) continue;
      sum.fits += containers_that_fit(books_, *node, ask_);
      sum.used.add(node->used);
      sum.total.add(node->capacity);
    }
    for (const std::size_t child : topology_[domain].children) {
      const Tally part = tally(child, consider_each);
      sum.fits += part.fits;
      sum.used.add(part.used);
      sum.total.add(part.total);
    }
    if (consider_each && topology_[domain].tier <= ceiling_) consider(domain, sum);
    return sum;
  }

  // The least shortfall wins, then the lowest tier, the highest fill and the first name.
  void consider(std::size_t domain, const Tally& sum) {
    const double fill = fill_of(sum.used, sum.total, ask_.size, count_);
    const std::int64_t fits = std::min(sum.fits, count_);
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
  GangFit best_;
  double best_fill_ = 0;
};

// A container makes its own node and domains the best for the next one, until they are full. So a domain's
// fitting nodes can be put in order once, each part of it staying together, where its best node stands.
struct Descent {
  std::vector<std::int64_t> own;  // the gang's containers at each level on the way to the first node
  double fill = 0;                // of the first node
  std::vector<Node*> nodes;
};

// A way that ends early carries its last count through the levels that it lacks.
bool goes_first(const Descent& a, const Descent& b) {
  const auto at = [](const Descent& way, std::size_t level) {
    return way.own[std::min(level, way.own.size() - 1)];
  };
  for (std::size_t level = 0; level < std::max(a.own.size(), b.own.size()); ++level) {
    if (at(a, level) != at(b, level)) return at(a, level) > at(b, level);
  }
  return std::tie(b.fill, a.nodes.front()->name_rank) < std::tie(a.fill, b.nodes.front()->name_rank);
}

Descent order_nodes(const Books& books, const Ask& ask, const std::vector<Node*>& nodes, std::int64_t own) {
  std::vector<std::tuple<double, std::uint32_t, Node*>> ranked;
  for (Node* node : nodes) {
    if (containers_that_fit(books, *node, ask) == 0) continue;
    ranked.emplace_back(-fill_of(node->used, node->capacity, ask.size, 1), node->name_rank, node);
  }
  std::sort(ranked.begin(), ranked.end());
  Descent descent{{own}, ranked.empty() ? 0 : -std::get<double>(ranked.front())};
  for (const auto& entry : ranked) descent.nodes.push_back(std::get<Node*>(entry));
  return descent;
}

// The nodes that sit directly in a domain compete with its children as if they were one more.
Descent descend(const Books& books, const Ask& ask, const OwnCounts& own, std::size_t at) {
  const Domain& domain = (*books.topology)[at];
  std::vector<Descent> parts{order_nodes(books, ask, domain.nodes, own.direct[at])};
  for (const std::size_t child : domain.children) parts.push_back(descend(books, ask, own, child));
  std::erase_if(parts, [](const Descent& part) { return part.nodes.empty(); });
  if (parts.empty()) return {};
  std::sort(parts.begin(), parts.end(), goes_first);
  Descent whole{{own.inside[at]}, parts.front().fill};
  whole.own.insert(whole.own.end(), parts.front().own.begin(), parts.front().own.end());
  for (const Descent& part : parts)
    whole.nodes.insert(whole.nodes.end(), part.nodes.begin(), part.nodes.end());
  return whole;
}

}  // namespace

GangFit fit_gang(Books& books, const Ask& ask, std::int64_t count) {
  if (ask.gang->mode == TopologyMode::kNone) {
    GangFit fit;
    ask.lane->partition->emptiest.find(ask.size_class, [&](const auto& entry) {
      fit.containers += containers_that_fit(books, *entry.item, ask);
      return fit.containers >= count;
    });
    return fit;
  }
  if (!books.topology) books.topology = build_topology(books.nodes);
  DomainSurvey survey(books, ask, count);
  if (ask.held == 0) return survey.best_anywhere();
  // The domains that hold the whole gang form a chain, of which the lowest is listed last.
  const std::vector<std::int64_t> inside = count_own(books, ask).inside;
  return survey.best_around(inside.rend() - std::find(inside.rbegin(), inside.rend(), ask.held) - 1);
}

std::vector<Node*> plan_gang(const Books& books, const Ask& ask, std::int64_t count, const GangFit& fit) {
  std::vector<Node*> plan;
  if (!fit.domain) return plan;
  for (Node* node : descend(books, ask, count_own(books, ask), *fit.domain).nodes) {
    const std::int64_t missing = count - std::ssize(plan);
    plan.insert(plan.end(), std::min(missing, containers_that_fit(books, *node, ask)), node);
  }
  return plan;
}

}  // namespace capsched::alloc
