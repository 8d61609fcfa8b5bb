#include "simulator/reload.hpp"

#include <algorithm>

#include "core/diagnostic_list.hpp"
#include "engine/capacity/capacity_warnings.hpp"
#include "engine/placement/creation.hpp"
#include "engine/refresh/hierarchy.hpp"
#include "engine/refresh/refresh.hpp"
#include "engine/refresh/stale.hpp"
#include "engine/start_up/start_up.hpp"

namespace capsched::sim {
namespace {

/// A leaf that the new files do not let be made is left out.
QueueTree with_created_leaves(QueueTree next, const QueueTree& running) {
  for (const Queue& queue : running.queues) {
    if (!queue.created_from || !queue.is_leaf() || next.by_path.contains(queue.path)) continue;
    if (Result<std::vector<Queue>> plan = plan_queues(next, queue.path))
      next = with_queues(std::move(next), std::move(*plan));
  }
  return next;
}

}  // namespace

Result<QueueTree> reloaded(const HostedCluster& host, const Configuration& files,
                           const std::function<bool(QueueId)>& is_busy) {
  const QueueTree& running = host.tree();
  StartUp refreshed = refresh(running, files, host.totals());
  if (has_errors(refreshed.diagnostics)) return first_error(refreshed.diagnostics);
  const Diagnostics on_cluster = capacity_warnings(refreshed.tree, resolve(refreshed.tree, host.totals()));
  if (has_errors(on_cluster)) return first_error(on_cluster);

  QueueTree next = with_created_leaves(std::move(refreshed.tree), running);
  for (std::size_t at = 0; at < running.queues.size(); ++at) {
    if (!is_busy(id_at<QueueId>(at))) continue;
    const Queue* now = counterpart(next, running.queues[at]);
    if (now != nullptr && now->is_leaf()) continue;
    return Diagnostic{.message = running.queues[at].path + " still has applications, and would be no leaf",
                      .fix = "stop it, and reload again once they have ended"};
  }
  keep_stale_shares(running, next);
  return next;
}

}  // namespace capsched::sim
