// Names a cause of waiting without the figures of one instant, so that the name holds for a whole run.
#pragma once

#include "simulator/outcome.hpp"
#include "simulator/waits/preemption_outlook.hpp"

namespace capsched::sim {

/// Where a Reason applies.
struct CausePlace {
  const QueueTree& tree;
  const Queue& queue;  ///< whose limit binds, or else the application's leaf
  std::string_view label;
  std::string_view user;  ///< if the limit is one that only this user has
};

[[nodiscard]] WaitingCause cause_of(const Reason& reason, const Advice& advice, const CausePlace& place);

/// Adds the advice to the message. A reason without a key gets the advice's first.
[[nodiscard]] Reason with_advice(Reason reason, const Advice& advice);

}  // namespace capsched::sim
