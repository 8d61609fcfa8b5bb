#include "plan/scheduler/reload.hpp"

#include <set>

#include "core/diagnostic_list.hpp"
#include "engine/capacity/capacity_warnings.hpp"
#include "engine/capacity/resolve.hpp"
#include "engine/placement/creation.hpp"
#include "engine/refresh/hierarchy.hpp"
#include "engine/refresh/refresh.hpp"
#include "engine/refresh/stale.hpp"
#include "engine/start_up/start_up.hpp"

namespace capsched::scheduling {
namespace {

/// A leaf that the new files do not let be auto-created is left out.
QueueTree with_created_leaves(QueueTree next, const QueueTree& running) {
  for (const Queue& queue : running.queues) {
    if (!queue.created_from || !queue.is_leaf() || next.by_path.contains(queue.path)) continue;
    if (Result<std::vector<Queue>> plan = plan_queues(next, queue.path))
      next = with_queues(std::move(next), std::move(*plan));
  }
  return next;
}

}  // namespace

Result<QueueTree> reloaded(const QueueTree& running, const Configuration& files, const LabelTotals& totals,
                           std::span<const QueueId> busy) {
  StartUp refreshed = refresh(running, files, totals);
  if (has_errors(refreshed.diagnostics)) return first_error(refreshed.diagnostics);
  const Diagnostics on_cluster = capacity_warnings(refreshed.tree, resolve(refreshed.tree, totals));
  if (has_errors(on_cluster)) return first_error(on_cluster);

  QueueTree next = with_created_leaves(std::move(refreshed.tree), running);
  for (const QueueId leaf : std::set(busy.begin(), busy.end())) {
    const Queue* now = next.at_path(running[leaf].path);
    if (now != nullptr && now->is_leaf()) continue;
    return Diagnostic{.code = std::string(code::kReloadRefused),
                      .message = running[leaf].path + " still has applications, and would be no leaf",
                      .fix = "stop it, and reload again once they have ended"};
  }
  keep_stale_shares(running, next);
  return next;
}

}  // namespace capsched::scheduling
