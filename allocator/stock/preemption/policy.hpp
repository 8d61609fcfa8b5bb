// Hadoop's proportional preemption policy; docs/stock-preemption.md has its rules.
#pragma once

#include "allocator/stock/preemption/notices.hpp"
#include "allocator/stock/preemption/queue_priority.hpp"
#include "allocator/stock/preemption/shares.hpp"

namespace capsched::stock {

/// Each round selects its victims afresh, from the queues' totals. It keeps no room for anybody.
class PreemptionPolicy {
 public:
  /// The settings have been validated.
  PreemptionRound run_round(State& state, Millis now, const PreemptionSettings& settings);

 private:
  /// Returns when the mere passing of time will next change the selection.
  std::optional<Millis> select(State& state, const PreemptionSettings& settings,
                               preemption::Selection& selection);

  preemption::Shares shares_;
  preemption::QueuePriorities priorities_;
  preemption::Notices notices_;
};

}  // namespace capsched::stock
