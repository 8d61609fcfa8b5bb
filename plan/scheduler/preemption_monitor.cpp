#include "plan/scheduler/preemption_monitor.hpp"

#include "plan/errors.hpp"
#include "plan/preemption_keys.hpp"

namespace capsched::scheduling {

PreemptionRound PreemptionMonitor::run_round(HostedCluster& host, Millis now) {
  const QueueTree& tree = host.tree();
  if (tree_.get() != &tree || queues_ != tree.queues.size()) {
    planned_ = read_preemption(tree);
    if (planned_) list_protected_leaves(tree, planned_->settings);
    tree_ = host.shared_tree();
    queues_ = tree.queues.size();
  }
  if (planned_) return or_throw(host.allocator().preempt(now, planned_->settings));
  PreemptionRound round = or_throw(host.allocator().preempt(now, {.observe_only = true}));
  round.notices.clear();
  return round;
}

}  // namespace capsched::scheduling
