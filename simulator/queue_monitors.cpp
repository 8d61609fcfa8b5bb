#include "simulator/queue_monitors.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/placement/creation.hpp"
#include "plan/durations.hpp"
#include "plan/monitor_reader.hpp"

namespace capsched::sim {

void QueueMonitors::Timer::schedule_after(Millis now) {
  if (interval && !next) next = (now / *interval + 1) * *interval;
}

void QueueMonitors::note_change(Millis now) {
  const QueueTree& tree = host_.tree();
  if (!tree.queues.back().created_from) return;
  if (read_from_ != tree.configuration) {
    read_from_ = tree.configuration;
    const MonitorReader keys(tree);
    removal_ = sharing_ = {};
    if (tree.settings.version != HadoopVersion::k33 && keys.runs("AutoCreatedQueueDeletionPolicy"))
      removal_.interval = std::min(keys.interval(Key::kQueueExpiration), kEndOfTime / 1000) * 1000;
    if (keys.runs("QueueManagementDynamicEditPolicy"))
      sharing_.interval = std::min(keys.interval(Key::kManagedLeavesInterval), kEndOfTime);
  }
  removal_.schedule_after(now);
  sharing_.schedule_after(now);
}

std::optional<Millis> QueueMonitors::next_time() const { return earlier(removal_.next, sharing_.next); }

std::optional<QueueTree> QueueMonitors::run_round(std::span<const QueueId> busy) {
  if (sharing_.next == next_time()) {
    sharing_.next.reset();
    return share_guarantees(busy);
  }
  const Millis now = std::exchange(removal_.next, std::nullopt).value_or(0);
  std::optional<QueueTree> changed = remove_idle(busy);
  if (!marked_.empty()) removal_.schedule_after(now);
  return changed;
}

/// A queue goes once two rounds in a row find it idle, whatever ran in it between them.
std::optional<QueueTree> QueueMonitors::remove_idle(std::span<const QueueId> busy) {
  const QueueTree& tree = host_.tree();
  const MonitorReader keys(tree);
  const std::set<QueueId> is_busy(busy.begin(), busy.end());
  const std::set<std::string> marked_before = std::exchange(marked_, {});
  std::set<QueueId> gone;
  for (std::size_t at = 0; at < tree.queues.size(); ++at) {
    const Queue& queue = tree.queues[at];
    if (!queue.created_from || tree[queue.parent].kind == QueueKind::kManagedParent) continue;
    if (!queue.children.empty() || is_busy.contains(id_at<QueueId>(at))) continue;
    if (marked_before.contains(queue.path)) {
      gone.insert(id_at<QueueId>(at));
    } else if (keys.of(queue).boolean(Key::kAutoRemoval)) {
      marked_.insert(queue.path);
    }
  }
  return gone.empty() ? std::nullopt : std::optional(without_queues(tree, gone));
}

std::optional<QueueTree> QueueMonitors::share_guarantees(std::span<const QueueId> busy) const {
  const QueueTree& tree = host_.tree();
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

}  // namespace capsched::sim
