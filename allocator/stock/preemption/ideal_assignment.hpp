// What each queue should hold on one label, and how much of the rest a round may take from it.
#pragma once

#include <vector>

#include "allocator/stock/preemption/scale.hpp"
#include "allocator/stock/state/records.hpp"

namespace capsched::stock::preemption {

/// One queue on one label, as a round finds it.
struct QueueShare {
  const Queue* queue = nullptr;
  bool is_protected = false;
  float absolute_capacity = 0;
  Amounts guarantee;
  Amounts max;
  Amounts used;  ///< reservations included
  Amounts killable;
  Amounts pending;             ///< as far as the user limits allow
  Amounts pending_unreserved;  ///< the same, without what is reserved for it

  // The rest is worked out.
  Amounts untouchable;  ///< what protected leaves hold above its guarantee
  Amounts preemptable;  ///< what the others do
  Amounts ideal;
  Amounts excess;  ///< above the ideal, cut to the round's allowance
  Amounts due;     ///< of a leaf: what of that the round is to select
  bool is_underserved = false;
};

struct LabelShares {
  Partition* partition = nullptr;
  std::vector<QueueShare> queues;  ///< by QueueId; empty if the round can do nothing on the label
  /// The queues that could use more than they are sure of. Of siblings, the neediest comes first.
  std::vector<QueueId> underserved;

  QueueShare& operator[](QueueId id) { return queues[index_of(id)]; }
  const QueueShare& operator[](QueueId id) const { return queues[index_of(id)]; }
};

struct SharingRules {
  bool counts_reserved_twice = false;  ///< a reserved container is both used and pending
  bool balances = false;               ///< a leaf's ideal may pass both its guarantee and its usage
  /// From Hadoop 3.4, a resource is also shared out among queues that are guaranteed none of it.
  bool shares_unguaranteed_resources = true;
};

/// Sets `untouchable` and `preemptable`.
void find_untouchable(const ResourceCalculator& calculator, LabelShares& shares);

/// Sets `ideal` and `excess`, and adds to `underserved`. The excess of each family of siblings is scaled down
/// to `allowance`.
void assign_ideals(const ResourceCalculator& calculator, const SharingRules& rules, const Amounts& allowance,
                   LabelShares& shares);

}  // namespace capsched::stock::preemption
