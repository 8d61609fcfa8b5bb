#include "rest/running_tree.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "engine/placement/creation.hpp"
#include "engine/refresh/refresh.hpp"
#include "rest/figures.hpp"

namespace capsched::rest {

QueueTree with_dynamic_queues(QueueTree tree, const std::vector<LiveQueue>& queues) {
  std::map<QueueId, std::vector<QueueId>> guaranteed;
  for (const LiveQueue& live : queues) {
    if (!live.is_dynamic || tree.by_path.contains(live.path)) continue;
    // A parent is made along with a leaf, which is then left out.
    Result<std::vector<Queue>> plan = plan_queues(tree, live.is_leaf ? live.path : live.path + ".leaf");
    if (!plan) continue;
    if (!live.is_leaf) plan->pop_back();
    tree = with_queues(std::move(tree), std::move(*plan));
    const QueueId parent = tree.queues.back().parent;
    if (tree[parent].kind != QueueKind::kManagedParent) continue;
    std::vector<QueueId>& leaves = guaranteed[parent];
    if (float_of(live.text("capacity").value_or("")) > 0)
      leaves.push_back(id_at<QueueId>(tree.queues.size() - 1));
  }
  for (const auto& [parent, leaves] : guaranteed) {
    for (auto& [id, leaf] : share_guarantee(tree, tree[parent], leaves))
      tree.queues[index_of(id)] = std::move(leaf);
  }
  return tree;
}

QueueTree as_running(const QueueTree& tree, const std::vector<LiveQueue>& queues) {
  QueueTree running;
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  const auto consider = [&](QueueTree candidate) {
    candidate = with_dynamic_queues(std::move(candidate), queues);
    for (const bool on_class_path : {candidate.settings.legacy_mode, true}) {
      candidate.settings.legacy_mode_on_class_path = on_class_path;
      const std::size_t misses = differences(candidate, queues).size();
      if (misses < fewest) running = candidate;
      fewest = std::min(fewest, misses);
      if (fewest == 0 || on_class_path) break;
    }
  };
  consider(tree);
  if (fewest > 0) {
    StartUp refreshed = refresh(tree, *tree.configuration, live_totals(queues, tree.settings.types));
    if (!has_errors(refreshed.diagnostics)) consider(std::move(refreshed.tree));
  }
  for (const LiveQueue& live : queues) {
    const auto id = running.by_path.find(live.path);
    if (const auto state = live.text("state"); state && id != running.by_path.end())
      running.queues[index_of(id->second)].state =
          *state == "RUNNING" ? QueueState::kRunning : QueueState::kStopped;
  }
  return running;
}

}  // namespace capsched::rest
