#include "allocator/domains.hpp"

#include <algorithm>
#include <cmath>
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

void tally_subtree(const Books& books, const Ask& ask, std::size_t at, std::vector<Tally>& tallies) {
  const Domain& domain = (*books.topology)[at];
  Tally& sum = tallies[at];
  for (const Node* node : domain.nodes) {
    if (!is_usable(*node, ask)) continue;
    sum.fits += containers_that_fit(books, *node, ask);
    sum.used.add(node->used);
    sum.total.add(node->capacity);
  }
  for (const std::size_t child : domain.children) {
    tally_subtree(books, ask, child, tallies);
    sum.add(tallies[child]);
  }
}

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

void Tally::add(const Tally& part) {
  fits += part.fits;
  used.add(part.used);
  total.add(part.total);
}

double Tally::fill(const Amounts& size, std::int64_t count) const {
  return fill_of(used, total, size, count);
}

std::vector<Tally> tally_domains(const Books& books, const Ask& ask, std::size_t top) {
  std::vector<Tally> tallies(books.topology->size(), Tally(ask.size.size()));
  tally_subtree(books, ask, top, tallies);
  return tallies;
}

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

std::vector<Node*> nodes_in(const Books& books, const Ask& ask, const OwnCounts& own, std::size_t domain,
                            std::int64_t count) {
  std::vector<Node*> plan;
  for (Node* node : descend(books, ask, own, domain).nodes) {
    const std::int64_t missing = count - std::ssize(plan);
    plan.insert(plan.end(), std::min(missing, containers_that_fit(books, *node, ask)), node);
  }
  return plan;
}

}  // namespace capsched::alloc
