// How much each application of a leaf should give up for the others.
#pragma once

#include <vector>

#include "allocator/stock/preemption/selection.hpp"
#include "allocator/stock/preemption/shares.hpp"

namespace capsched::stock::preemption {

/// The user limit within which intra-queue preemption serves a user, and above which it takes from one.
class AllUsersLimit {
 public:
  AllUsersLimit(const State& state, PartitionQueue& leaf);
  [[nodiscard]] Amounts of(const User& user) const;

 private:
  const ResourceCalculator& calculator_;
  Amounts limit_;  ///< for a weight of 1
};

struct AppDue {
  const App* app = nullptr;
  Amounts amounts;
};

/// Deals what the leaf holds out anew, to the applications in order and within the user limits. Those that
/// then lack something are matched with those that hold too much. The first to give comes first.
[[nodiscard]] std::vector<AppDue> plan_leaf(const State& state, PartitionQueue& leaf, const QueueShare& share,
                                            const LeafPreemption& rules, bool conservative,
                                            const Selection& selection);

}  // namespace capsched::stock::preemption
