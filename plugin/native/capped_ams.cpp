#include "plugin/native/capped_ams.hpp"

#include <algorithm>
#include <functional>

namespace capsched::yarn {

void hold_capped_ams(std::map<AppId, Application>& apps, const Queues& queues) {
  struct Ams {
    Resources used;
    std::vector<Application*> waiting;
  };
  std::map<std::pair<std::string_view, std::string_view>, Ams> by_leaf_and_label;
  for (auto& [id, app] : apps) {
    const LiveApp& live = app.live();
    if (!live.activated) continue;
    Ams& ams = by_leaf_and_label[{live.queue, live.am_label}];
    if (app.is_am_admitted()) {
      ams.used += live.am_size;
    } else {
      ams.waiting.push_back(&app);
    }
  }
  for (auto& [place, ams] : by_leaf_and_label) {
    if (ams.waiting.empty()) continue;
    const float share = queues.am_share(std::string(place.first), std::string(place.second));
    std::ranges::stable_sort(ams.waiting, std::greater(),
                             [](const Application* app) { return app->live().priority; });
    for (Application* app : ams.waiting) {
      app->hold_am(
          queues.plan().why_capped({place.first, place.second, share, ams.used, app->live().am_size}));
      if (app->is_am_admitted()) ams.used += app->live().am_size;
    }
  }
}

}  // namespace capsched::yarn
