// What a gang sees in the topology's domains: how much fits, how full they are, and which nodes come first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// The sums over a domain's usable nodes.
struct Tally {
  explicit Tally(std::size_t types) : used(types), total(types) {}
  void add(const Tally& part);
  /// With `count` more containers of that size.
  [[nodiscard]] double fill(const Amounts& size, std::int64_t count) const;

  std::int64_t fits = 0;  ///< containers, node by node
  Amounts used;
  Amounts total;
};

/// By domain. Those outside the subtree of `top` are left at 0.
std::vector<Tally> tally_domains(const Books& books, const Ask& ask, std::size_t top);

/// The gang's containers in each domain's subtree, and directly in it.
struct OwnCounts {
  std::vector<std::int64_t> inside;
  std::vector<std::int64_t> direct;
};

OwnCounts count_own(const Books& books, const Ask& ask);

/// The nodes, in order, for `count` containers that fit in the domain.
std::vector<Node*> nodes_in(const Books& books, const Ask& ask, const OwnCounts& own, std::size_t domain,
                            std::int64_t count);

}  // namespace capsched::alloc
