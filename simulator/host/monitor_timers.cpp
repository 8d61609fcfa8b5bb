#include "simulator/host/monitor_timers.hpp"

#include <algorithm>

#include "plan/preemption_keys.hpp"
#include "plan/scheduler/monitors.hpp"

namespace capsched::sim {

void MonitorTimer::schedule(Millis earliest) {
  if (interval) next = std::min(next, Heartbeats{*interval, phase % *interval}.from(earliest));
}

MonitorTimers::MonitorTimers(const QueueTree& tree, Phases& phases) {
  read_preemption_keys(tree);
  if (preemption.interval) preemption.phase = phases.draw(1, *preemption.interval).phase;
}

[[gnu::noinline]] void MonitorTimers::read_preemption_keys(const QueueTree& tree) {
  of_preemption_ = tree.configuration;
  const std::optional<PlannedPreemption> planned = read_preemption(tree);
  preempts_ = planned && !planned->settings.observe_only;
  if (planned) preemption.interval = planned->interval;
}

void MonitorTimers::note_change(const QueueTree& tree, Millis now) {
  if (of_preemption_ != tree.configuration) read_preemption_keys(tree);
  // After a reload that turns preemption off, one more round lets go of the room that it has reserved.
  if (preempts_ || preemption.next != kForever) preemption.schedule(now + 1);
  if (tree.queues.back().created_from) schedule_queue_monitors(tree, now);
}

[[gnu::noinline]] void MonitorTimers::schedule_queue_monitors(const QueueTree& tree, Millis now) {
  if (of_queue_monitors_ != tree.configuration) {
    of_queue_monitors_ = tree.configuration;
    queue_deletion = {scheduling::queue_deletion_interval(tree)};
    queue_management = {scheduling::queue_management_interval(tree)};
  }
  if (queue_deletion.next == kForever) queue_deletion.schedule(now + 1);
  if (queue_management.next == kForever) queue_management.schedule(now + 1);
}

}  // namespace capsched::sim
