// What applications and users ask for, as preemption counts it.
#pragma once

#include "allocator/stock/state/state.hpp"

namespace capsched::stock::preemption {

/// Stops where sums of Amounts are still safe.
void add_capped(Amounts& sum, const Amounts& amounts);

/// What the application still asks for on the label.
[[nodiscard]] Amounts pending_on(const State& state, const App& app, const Partition& partition);

struct AmCharge {
  const Amounts* size;
  bool has_started;
};
/// Hadoop charges an unmanaged application one minimum allocation on the default partition.
[[nodiscard]] AmCharge am_on(const State& state, const App& app, const Partition& partition);

/// It is summed again only after a change, so a round does not pay for the applications that just wait.
[[nodiscard]] const UserDemand& demand_of(const State& state, const User& user, const Partition& partition);

}  // namespace capsched::stock::preemption
