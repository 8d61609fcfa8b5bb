#include "simulator/app_run.hpp"

#include <fmt/core.h>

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

void add_reasons(AppOutcome& outcome, const AppRun& app, std::span<const AskRun> asks,
                 const std::vector<Reason>& waits) {
  std::vector<Reason>& reasons = outcome.waiting;
  // What holds the whole application back comes first, and then its later requests do not matter.
  const bool is_held_back = !outcome.admitted && !waits.empty();
  reasons.insert(is_held_back ? reasons.begin() : reasons.end(), waits.begin(), waits.end());
  if (is_held_back || !app.am_started) return;
  for (const AskRun& ask : asks.subspan(1)) {
    if (ask.made || ask.unfinished == ask.running) continue;
    const Millis due = *app.am_started + app.given->requests[ask.key.request - 1].after;
    reasons.push_back({reason::kNotYet, fmt::format("{} is made at {}", scheduling::describe(ask.key),
                                                    describe_duration(due))});
  }
}

}  // namespace

void Backlog::add(std::int64_t containers, Millis now) {
  Batch& last = later_.empty() ? first_ : later_.back();
  if (size_ == 0) {
    first_ = {containers, now};
  } else if (last.since == now) {
    last.containers += containers;
  } else {
    later_.push_back({containers, now});
  }
  size_ += containers;
}

Millis Backlog::take() {
  const Millis since = first_.since;
  --size_;
  if (--first_.containers == 0 && !later_.empty()) {
    first_ = later_.front();
    later_.erase(later_.begin());
  }
  return since;
}

AppOutcome outcome_of(const AppRun& app, std::span<const AskRun> asks, const Scheduler& scheduler) {
  AppOutcome outcome = app.outcome;
  if (!app.id) {
    if (outcome.state == AppState::kUnsubmitted)
      outcome.waiting = {{reason::kNotYet, "it is submitted at " + describe_duration(app.given->submit)}};
    return outcome;
  }
  outcome.state = state_at(checked(scheduler.status(*app.id)).stage);
  outcome.admitted = outcome.state == AppState::kAdmitted;
  add_reasons(outcome, app, asks, checked(scheduler.waiting(*app.id)));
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
