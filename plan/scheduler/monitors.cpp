#include "plan/scheduler/monitors.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "engine/placement/creation.hpp"
#include "plan/durations.hpp"
#include "plan/errors.hpp"
#include "plan/monitor_reader.hpp"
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

std::optional<Millis> queue_deletion_interval(const QueueTree& tree) {
  const MonitorReader keys(tree);
  if (!knows(tree.settings.version, Key::kAutoRemoval) || !keys.runs("AutoCreatedQueueDeletionPolicy"))
    return std::nullopt;
  return std::min(keys.interval(Key::kQueueExpiration), kEndOfTime / 1000) * 1000;
}

std::optional<Millis> queue_management_interval(const QueueTree& tree) {
  const MonitorReader keys(tree);
  if (!keys.runs("QueueManagementDynamicEditPolicy")) return std::nullopt;
  return std::min(keys.interval(Key::kManagedLeavesInterval), kEndOfTime);
}

IdleQueues find_idle_queues(const QueueTree& tree, std::span<const QueueId> busy,
                            const IdleQueues& last_round) {
  const MonitorReader keys(tree);
  const std::set<QueueId> is_busy(busy.begin(), busy.end());
  const std::set<std::string_view> was_marked(last_round.marked.begin(), last_round.marked.end());
  IdleQueues idle;
  for (std::size_t at = 0; at < tree.queues.size(); ++at) {
    const Queue& queue = tree.queues[at];
    if (!queue.created_from || tree[queue.parent].kind == QueueKind::kManagedParent) continue;
    if (!queue.children.empty() || is_busy.contains(id_at<QueueId>(at))) continue;
    if (was_marked.contains(queue.path)) {
      idle.deleted.push_back(queue.path);
    } else if (keys.of(queue).boolean(Key::kAutoRemoval)) {
      idle.marked.push_back(queue.path);
    }
  }
  return idle;
}

std::optional<QueueTree> with_managed_guarantees(const QueueTree& tree, std::span<const QueueId> busy) {
  std::map<const Queue*, std::vector<QueueId>> busy_under;
  for (const QueueId leaf : busy) busy_under[&tree[tree[leaf].parent]].push_back(leaf);
  std::optional<QueueTree> changed;
  for (const Queue& parent : tree.queues) {
    if (parent.kind != QueueKind::kManagedParent) continue;
    for (auto& [id, leaf] : share_guarantee(tree, parent, busy_under[&parent])) {
      if (!changed) changed = tree;
      changed->queues[index_of(id)] = std::move(leaf);
    }
  }
  return changed;
}

}  // namespace capsched::scheduling
