#include "plugin/native/master_limit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace capsched::yarn {
namespace {

/// Empty if the master may start beside those that hold `used`.
std::string master_obstacle(const LiveApp& app, const Resources& used, const std::vector<MasterCap>& caps,
                            const CapacityPlan& plan) {
  if (used.is_zero()) return "";
  for (const auto& [queue, whole, most] : caps) {
    const Amount needed = app.master_size[whole.resource];
    if (needed == 0 || needed <= most - used[whole.resource]) continue;
    const std::string& label = app.master_label;
    return fmt::format(
        "{0}{1} has a capability of {2} {3}: the masters of {4} may hold {5} of that, they hold {6}, and it "
        "needs "
        "{7} more; see capsched.{0}{8}.capability",
        queue, label.empty() ? "" : " on label " + label, whole.most, plan.resource_types()[whole.resource],
        app.queue, most, used[whole.resource], needed,
        label.empty() ? "" : ".accessible-node-labels." + label);
  }
  return "";
}

}  // namespace

void limit_masters(std::map<AppId, Application>& apps, const Queues& queues) {
  struct Masters {
    Resources used;
    std::vector<Application*> waiting;
  };
  std::map<std::pair<std::string_view, std::string_view>, Masters> by_leaf_and_label;
  for (auto& [id, app] : apps) {
    const LiveApp& live = app.live();
    if (!live.activated) continue;
    Masters& masters = by_leaf_and_label[{live.queue, live.master_label}];
    if (app.has_master_seat()) {
      masters.used += live.master_size;
    } else {
      masters.waiting.push_back(&app);
    }
  }
  for (auto& [place, masters] : by_leaf_and_label) {
    if (masters.waiting.empty()) continue;
    const std::vector<MasterCap> caps =
        queues.master_caps(std::string(place.first), std::string(place.second));
    std::ranges::stable_sort(masters.waiting, std::greater(),
                             [](const Application* app) { return app->live().priority; });
    for (Application* app : masters.waiting) {
      app->hold_master(master_obstacle(app->live(), masters.used, caps, queues.plan()));
      if (app->has_master_seat()) masters.used += app->live().master_size;
    }
  }
}

}  // namespace capsched::yarn
