// How far a label's total may move, as its nodes drain, before all that depends on it has to follow.
#pragma once

#include <cstdlib>

#include "capsched/resources.hpp"

namespace capsched {

/// Each container that ends on a decommissioning node lowers the total, and so moves the figures of every
/// queue. On a large label that happens often, and moves them by next to nothing.
[[nodiscard]] inline bool is_slight_drift(Amount change, Amount total) {
  constexpr Amount kParts = 1'000;
  return std::abs(change) <= total / kParts;
}

}  // namespace capsched
