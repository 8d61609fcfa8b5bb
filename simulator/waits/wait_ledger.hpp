// Accounts for all the time in which applications lack containers, by cause.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "capsched/scheduler.hpp"
#include "simulator/simulation.hpp"

namespace capsched::sim {

class WaitLedger {
 public:
  /// `scheduler` must outlive this. `size_of` gives that of an ask's containers.
  WaitLedger(Scheduler& scheduler, const Cluster& cluster, const Workload& workload,
             const RunOptions& options, std::function<Resources(AppId, AskKey)> size_of);
  WaitLedger(const WaitLedger&) = delete;
  WaitLedger& operator=(const WaitLedger&) = delete;
  ~WaitLedger();

  /// The scheduler has accepted the application at that position of the workload.
  void accept(AppId app, std::size_t position);
  /// Whether it wants a container, its AM's included, that does not run yet. Saying the same again is cheap.
  void set_lacking(AppId app, bool lacking, Millis now);
  /// A container of that much memory has started or, if it is negative, ended in any way.
  void note_held(AppId app, Amount memory);
  /// A container was preempted, or lost with its node. `work` is how long it had run for nothing.
  void note_loss(const ContainerSpec& container, bool preempted, Millis work, Millis now);
  void note_round(const PreemptionRound& round);
  /// Nothing more happens from `now` until `next`, which may be kForever.
  void end_instant(Millis now, Millis next);

  /// What Scheduler::waiting() says, and why preemption does not help.
  [[nodiscard]] std::vector<Reason> why_waiting(AppId app);
  /// Call it last: `outcome` must have its end, its applications and its queues.
  void write_to(Outcome& outcome);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace capsched::sim
