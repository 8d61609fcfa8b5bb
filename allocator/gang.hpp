// Where a gang's containers go. Both steps only look: booking the plan is the caller's business.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "allocator/books.hpp"

namespace capsched::alloc {

struct GangFit {
  /// The domain to use or, if the gang fits none, the one that comes closest. A gang that does not
  /// follow the topology has none, and neither has one that is already spread above its ceiling.
  std::optional<std::size_t> domain;
  std::int64_t containers = 0;  ///< how many fit there, node by node; it may stop counting at enough
};

/// Whether the ask is a gang with a mode or with subgroups.
bool follows_topology(const Ask& ask);

/// The gang's ceiling.
int highest_tier(const GangSpec& gang);

GangFit fit_gang(Books& books, const Ask& ask, std::int64_t count);

/// A node for each of `count` containers that fit. Empty unless the gang follows the topology.
std::vector<Node*> plan_gang(const Books& books, const Ask& ask, std::int64_t count, const GangFit& fit);

}  // namespace capsched::alloc
