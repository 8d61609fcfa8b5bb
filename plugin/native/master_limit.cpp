#include "plugin/native/master_limit.hpp"

#include <algorithm>
#include <functional>

namespace capsched::yarn {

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
    const float share = queues.am_share(std::string(place.first), std::string(place.second));
    std::ranges::stable_sort(masters.waiting, std::greater(),
                             [](const Application* app) { return app->live().priority; });
    for (Application* app : masters.waiting) {
      app->hold_master(queues.plan().why_capped(
          {place.first, place.second, share, masters.used, app->live().master_size}));
      if (app->has_master_seat()) masters.used += app->live().master_size;
    }
  }
}

}  // namespace capsched::yarn
