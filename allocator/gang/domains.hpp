// What a gang sees in the topology's domains: how much fits, how full they are, and which nodes come first.
#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "allocator/gang/topology.hpp"
#include "allocator/state/node_fit.hpp"

namespace capsched::alloc {

/// A gang, and the cluster that it looks at.
struct GangView {
  const SchedulerState& state;
  const Topology& topology;
  const Ask& ask;
};

// The mean, over the requested resources, of (used + request) / total. It is in units of 2^-40, so that
// fills which are equal as fractions compare equal.
inline double fill_of(const Amounts& used, const Amounts& total, const Amounts& size, std::int64_t count) {
  long double sum = 0;
  int terms = 0;
  for (std::size_t type = 0; type < size.size(); ++type) {
    if (size[type] == 0 || total[type] == 0) continue;
    sum += (used[type] + static_cast<long double>(size[type]) * count) / total[type];
    ++terms;
  }
  return terms == 0 ? 0 : static_cast<double>(std::rint(sum / terms * 0x1p40L));
}

/// The sums over a domain's usable nodes.
struct Tally {
  explicit Tally(std::size_t types) : used(types), total(types) {}

  void add(std::int64_t containers, const Amounts& in_use, const Amounts& capacity) {
    fits += containers;
    used.add(in_use);
    total.add(capacity);
  }

  /// With `count` more containers of that size.
  [[nodiscard]] double fill(const Amounts& size, std::int64_t count) const {
    return fill_of(used, total, size, count);
  }

  std::int64_t fits = 0;  ///< containers, node by node
  Amounts used;
  Amounts total;
};

inline void tally_subtree(const GangView& view, std::size_t at, std::vector<Tally>& tallies) {
  const Domain& domain = view.topology[at];
  Tally& sum = tallies[at];
  for (const Node* node : domain.nodes) {
    if (is_usable(*node, view.ask))
      sum.add(containers_that_fit(view.state, *node, view.ask), node->used(), node->capacity);
  }
  for (const std::size_t child : domain.children) {
    tally_subtree(view, child, tallies);
    sum.add(tallies[child].fits, tallies[child].used, tallies[child].total);
  }
}

/// By domain. Those outside the subtree of `top` are left at 0.
inline std::vector<Tally> tally_domains(const GangView& view, std::size_t top) {
  std::vector<Tally> tallies(view.topology.size(), Tally(view.ask.size.size()));
  tally_subtree(view, top, tallies);
  return tallies;
}

/// The gang's containers in each domain's subtree, and directly in it.
struct OwnCounts {
  std::vector<std::int64_t> inside;
  std::vector<std::int64_t> direct;
};

inline OwnCounts count_own(const GangView& view) {
  const auto& [state, topology, ask] = view;
  OwnCounts own{.direct = std::vector<std::int64_t>(topology.size())};
  for (const Slot slot : ask.counts->containers.slots(state.containers()))
    ++own.direct[topology.domain_of(*state.containers()[slot].node)];
  own.inside = own.direct;
  for (std::size_t domain = topology.size() - 1; domain > 0; --domain)
    own.inside[topology[domain].parent] += own.inside[domain];
  return own;
}

// A container makes its own node and domains the best for the next one, until they are full. So a domain's
// fitting nodes can be put in order once, each part of it staying together, where its best node stands.
struct Descent {
  std::vector<std::int64_t> own;  // the gang's containers at each level on the way to the first node
  double fill = 0;                // of the first node
  NodeList nodes;
};

// A way that ends early carries its last count through the levels that it lacks.
inline bool goes_first(const Descent& a, const Descent& b) {
  const auto at = [](const Descent& way, std::size_t level) {
    return way.own[std::min(level, way.own.size() - 1)];
  };
  for (std::size_t level = 0; level < std::max(a.own.size(), b.own.size()); ++level) {
    if (at(a, level) != at(b, level)) return at(a, level) > at(b, level);
  }
  return std::pair(b.fill, a.nodes.front()->name_rank()) < std::pair(a.fill, b.nodes.front()->name_rank());
}

inline Descent order_nodes(const GangView& view, const NodeList& nodes, std::int64_t own) {
  std::vector<std::tuple<double, std::uint32_t, const Node*>> ranked;
  for (const Node* node : nodes) {
    if (containers_that_fit(view.state, *node, view.ask) == 0) continue;
    ranked.emplace_back(-fill_of(node->used(), node->capacity, view.ask.size, 1), node->name_rank(), node);
  }
  std::sort(ranked.begin(), ranked.end());
  Descent descent{{own}, ranked.empty() ? 0 : -std::get<double>(ranked.front())};
  for (const auto& entry : ranked) descent.nodes.push_back(std::get<const Node*>(entry));
  return descent;
}

// The nodes that sit directly in a domain compete with its children as if they were one more.
inline Descent descend(const GangView& view, const OwnCounts& own, std::size_t at) {
  const Domain& domain = view.topology[at];
  std::vector<Descent> parts{order_nodes(view, domain.nodes, own.direct[at])};
  for (const std::size_t child : domain.children) parts.push_back(descend(view, own, child));
  std::erase_if(parts, [](const Descent& part) { return part.nodes.empty(); });
  if (parts.empty()) return {};
  std::sort(parts.begin(), parts.end(), goes_first);
  Descent whole{{own.inside[at]}, parts.front().fill};
  whole.own.insert(whole.own.end(), parts.front().own.begin(), parts.front().own.end());
  for (const Descent& part : parts)
    whole.nodes.insert(whole.nodes.end(), part.nodes.begin(), part.nodes.end());
  return whole;
}

/// The nodes, in order, for `count` containers that fit in the domain.
inline NodeList nodes_in(const GangView& view, const OwnCounts& own, std::size_t domain, std::int64_t count) {
  NodeList plan;
  for (const Node* node : descend(view, own, domain).nodes) {
    const std::int64_t missing = count - std::ssize(plan);
    plan.insert(plan.end(), std::min(missing, containers_that_fit(view.state, *node, view.ask)), node);
  }
  return plan;
}

}  // namespace capsched::alloc
