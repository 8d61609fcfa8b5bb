#include "plan/scheduler/why_waiting.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "plan/errors.hpp"
#include "plan/reasons.hpp"

namespace capsched::scheduling {

std::vector<Reason> why_waiting(const State& state, AppId id) {
  const HostedCluster& host = state.host;
  const App& app = state.apps.at(id);
  if (app.stage == AppStage::kPending) return {state.apps.activation().why_pending(id)};
  std::vector<Reason> reasons;
  for (const Wait& wait : or_throw(host.allocator().waiting(id))) {
    std::vector<std::string> names;
    names.reserve(wait.apps.size());
    for (const AppId other : wait.apps) names.push_back(state.apps.at(other).name);
    Reason& reason = reasons.emplace_back(explain(wait, app.asks.at(wait.ask).spec, app.spec.user,
                                                  host.tree(), host.name_of(wait.label),
                                                  host.figures(wait.queue, wait.label).min, names));
    if (app.stage == AppStage::kUnadmitted) {
      reason.message = "it is not admitted: " + reason.message;
      break;
    }
    const std::string lack =
        wait.ask == kMasterKey ? "waits" : "lacks " + count_of(wait.containers, "container");
    reason.message = fmt::format("{} {}: {}", describe(wait.ask), lack, reason.message);
  }
  return reasons;
}

}  // namespace capsched::scheduling
