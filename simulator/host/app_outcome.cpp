#include "simulator/host/app_outcome.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "plan/durations.hpp"
#include "plan/scheduler/app.hpp"
#include "simulator/checked.hpp"

namespace capsched::sim {
namespace {

AppState state_at(AppStage stage) {
  if (stage == AppStage::kActive) return AppState::kAdmitted;
  return stage == AppStage::kPending ? AppState::kHeld : AppState::kUnadmitted;
}

/// Of a request that is not made yet, in an application whose AM runs.
std::string when_made(const AskRun& ask, std::span<const AskRun> requests) {
  if (ask.stage == AskRun::Stage::kDue) return "at " + describe_duration(ask.due);
  const auto is_open = [&](std::uint32_t earlier) { return requests[earlier].stage != AskRun::Stage::kDone; };
  const AskRun& open = requests[*std::ranges::find_if(ask.given->follows, is_open)];
  return fmt::format("once {} is done", scheduling::describe(open.key));
}

void add_reasons(AppOutcome& outcome, const AppRun& app, std::span<const AskRun> requests,
                 const std::vector<Reason>& waits) {
  std::vector<Reason>& reasons = outcome.waiting;
  // What holds the whole application back comes first, and then its later requests do not matter.
  const bool is_held_back = !outcome.admitted && !waits.empty();
  reasons.insert(is_held_back ? reasons.begin() : reasons.end(), waits.begin(), waits.end());
  if (waits.empty() && app.lacking_asks > 0)
    reasons.push_back({reason::kHeartbeats, "it goes on at the next heartbeat of its AM"});
  if (is_held_back || app.stage != AppRun::Stage::kRunning) return;
  for (const AskRun& ask : requests) {
    if (ask.stage >= AskRun::Stage::kMade || ask.tasks.empty()) continue;
    reasons.push_back({reason::kNotYet, fmt::format("{} is made {}", scheduling::describe(ask.key),
                                                    when_made(ask, requests))});
  }
}

}  // namespace

AppOutcome outcome_of(const AppRun& app, std::span<const AskRun> asks, const Scheduler& scheduler,
                      WaitLedger& ledger) {
  AppOutcome outcome = app.outcome;
  outcome.submitted = app.given->submit;
  outcome.requests.reserve(asks.size() - 1);
  outcome.started = outcome.am_started;
  for (const AskRun& ask : asks.subspan(1)) {
    outcome.requests.push_back(ask.outcome);
    outcome.started = earlier(outcome.started, ask.outcome.started);
  }
  if (!app.id || outcome.finished) {
    if (outcome.state == AppState::kUnsubmitted)
      outcome.waiting = {{reason::kNotYet, "it is submitted at " + describe_duration(app.given->submit)}};
    return outcome;
  }
  outcome.state = state_at(checked(scheduler.status(*app.id)).stage);
  outcome.admitted = outcome.state == AppState::kAdmitted;
  add_reasons(outcome, app, asks.subspan(1), ledger.why_waiting(*app.id));
  std::map<NodeId, std::int64_t> by_node;
  for (const RunningContainer& container : checked(scheduler.containers(*app.id)))
    ++by_node[container.spec.node];
  for (const auto& [node, count] : by_node) {
    outcome.nodes.push_back({node, count});
    outcome.containers += count;
  }
  return outcome;
}

}  // namespace capsched::sim
