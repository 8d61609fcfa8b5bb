#include "simulator/shaping/moved_queues.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "engine/placement/place.hpp"

namespace capsched::sim {
namespace {

/// "" if it reaches no leaf.
std::string leaf_for(const QueueTree& tree, const Application& app, const std::string& queue) {
  return place(tree, {app.user, app.groups, queue, app.name, app.priority, app.placed}).path;
}

std::string short_name_of(const std::string& queue) { return queue.substr(queue.rfind('.') + 1); }

const std::string* new_name_of(const std::string& queue, const Renames& renames) {
  for (const auto& [old_name, new_name] : renames) {
    const bool has_short_name = old_name == short_name_of(queue) || queue == short_name_of(old_name);
    if (old_name == queue || has_short_name) return &new_name;
  }
  return nullptr;
}

}  // namespace

std::vector<std::string> landing_queues(const QueueTree& tree, const Workload& workload) {
  std::vector<std::string> queues;
  for (const Application& app : workload.apps) {
    const std::string path = leaf_for(tree, app, app.queue);
    queues.push_back(path.empty() ? app.queue : path);
  }
  return queues;
}

Diagnostics follow_moved_queues(const QueueTree& tree, const Renames& renames,
                                const std::vector<std::string>& earlier, Workload& workload) {
  std::map<std::pair<std::string, std::string>, std::int64_t> moves;  // from, and to or ""
  for (std::size_t at = 0; at < workload.apps.size(); ++at) {
    Application& app = workload.apps[at];
    if (!app.placed && renames.empty()) continue;
    if (app.placed && !earlier.empty()) app.queue = earlier[at];
    if (!leaf_for(tree, app, app.queue).empty()) continue;
    if (const std::string* renamed = new_name_of(app.queue, renames)) {
      app.queue = *renamed;
    } else if (app.placed) {
      const std::string leaf = leaf_for(tree, app, short_name_of(app.queue));
      ++moves[{app.queue, leaf}];
      if (!leaf.empty()) app.queue = leaf;
    }
  }
  Diagnostics findings;
  for (const auto& [move, count] : moves) {
    const auto& [from, to] = move;
    const std::string lack = tree.is_ambiguous(from) ? "names several queues of" : "is no leaf of";
    findings.push_back(
        {Severity::kWarning,
         std::string(to.empty() ? code::kQueueGone : code::kQueueMoved),
         fmt::format("{} ran in {}, which {} this configuration; {}", count_of(count, "application"),
                     quote(from), lack, to.empty() ? "the run rejects them" : "the run has them in " + to),
         fmt::format("say where they go with --renamed {}=QUEUE", from),
         {tree.configuration->scheduler_file}});
  }
  return findings;
}

}  // namespace capsched::sim
