// Gang admission. It comes before Hadoop's own limits, so that a refused gang takes up no place in them.
#include <algorithm>
#include <utility>

#include "simulator/applications.hpp"

namespace capsched::sim {

std::vector<MinimumPart> Applications::minimum_of(const App& app) const {
  std::vector<MinimumPart> minimum;
  if (!workload_.has_gangs) return minimum;
  for (const Ask& ask : asks_of(app)) {
    if (ask.key == kMasterKey && app.given->master) minimum.push_back({ask.spec.size, ask.spec.label});
    if (ask.spec.gang) minimum.push_back({ask.spec.size, ask.spec.label, ask.gang_min(), true});
  }
  return minimum;
}

void Applications::seek_admission(AppId id) {
  const App& app = apps_[index_of(id)];
  // A gang that already runs was admitted before the run began.
  const bool runs = std::ranges::any_of(app.given->requests, [](const Request& request) {
    return request.gang && !request.running_on.empty();
  });
  tell_app(id, runs);
  if (!pass_admission(id)) unadmitted_.push_back(id);
  admit_freed();
}

bool Applications::pass_admission(AppId id) {
  App& app = apps_[index_of(id)];
  if (workload_.has_gangs && !checked(host_.allocator().admitted(id))) return false;
  app.state = AppState::kHeld;
  submissions_.enter(id);
  return true;
}

void Applications::review_unadmitted() {
  if (!std::exchange(admission_eased_, false) || unadmitted_.empty()) return;
  const std::uint64_t admissions = host_.allocator().admissions();
  if (std::exchange(admissions_seen_, admissions) == admissions) return;
  std::vector<AppId> rest;
  for (const AppId id : unadmitted_) {
    if (apps_[index_of(id)].state == AppState::kUnadmitted && !pass_admission(id)) rest.push_back(id);
  }
  unadmitted_ = std::move(rest);
  admit_freed();
}

}  // namespace capsched::sim
