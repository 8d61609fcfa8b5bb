#include "allocator/stock/preemption/demand.hpp"

#include <algorithm>

#include "allocator/base/saturating.hpp"
#include "allocator/stock/preemption/scale.hpp"
#include "allocator/stock/state/users.hpp"

namespace capsched::stock::preemption {

void add_capped(Amounts& sum, const Amounts& amounts) {
  sum.add(amounts);
  sum.cap(kMaxAmount);
}

Amounts pending_on(const State& state, const App& app, const Partition& partition) {
  Amounts sum = state.zero();
  for (const Ask* ask : app.pending) {
    if (ask->partition != &partition) continue;
    for_types(sum.size(), [&](std::size_t type) {
      sum[type] += std::min(alloc::times(ask->size[type], ask->pending), kMaxAmount - sum[type]);
    });
  }
  return sum;
}

AmCharge am_on(const State& state, const App& app, const Partition& partition) {
  const auto found = app.asks.find(kMasterKey);
  if (found == app.asks.end())
    return {partition.label == kNoLabel ? &state.calculator().minimum_allocation() : &state.zero(), true};
  const Ask& am = found->second;
  AmCharge charge{am.partition == &partition ? &am.size : &state.zero(), !am.containers.empty()};
  if (am.partition != nullptr) return charge;
  am.containers.for_each(state.containers(), [&](Slot slot) {
    const Container& adopted = state.containers()[slot];
    if (adopted.node->partition == &partition) charge.size = &adopted.size;
  });
  return charge;
}

const UserDemand& demand_of(const State& state, const User& user, const Partition& partition) {
  if (const auto known = user.demand.find(partition.label); known != user.demand.end()) return known->second;
  UserDemand sum{state.zero(), state.zero(), state.zero()};
  for (const App* app : user.apps) {
    if (!app->spec.runnable) continue;
    const Amounts pending = pending_on(state, *app, partition);
    add_capped(sum.pending, pending);
    add_capped(sum.unreserved, not_negative(pending - reserved_by(state, *app, partition.label)));
    sum.ams.add(*am_on(state, *app, partition).size);
  }
  return user.demand.emplace(partition.label, sum).first->second;
}

}  // namespace capsched::stock::preemption
