// How the applications and their queues stand when a run ends.
#include <fmt/core.h>

#include <map>

#include "core/text.hpp"
#include "plan/durations.hpp"
#include "simulator/applications.hpp"

namespace capsched::sim {

std::vector<Reason> Applications::reasons_of(AppId id) const {
  const App& app = apps_[index_of(id)];
  if (app.state == AppState::kUnsubmitted) {
    return {{reason::kNotYet, "it is submitted at " + describe_duration(app.given->submit)}};
  }
  std::vector<Reason> reasons = app.refusals;
  if (app.state == AppState::kHeld) reasons.insert(reasons.begin(), submissions_.why_held(id));
  if (app.state != AppState::kAdmitted && app.state != AppState::kUnadmitted) return reasons;

  for (const Wait& wait : checked(host_.allocator().waiting(id))) {
    const AskSpec& spec = asks_[position_of(id, wait.ask)].spec;
    Reason reason = explain(wait, spec, app.given->user, host_.tree(),
                            host_.resolution().labels[index_of(wait.label)].name,
                            host_.resolution().at(wait.queue, wait.label).min);
    if (app.state == AppState::kUnadmitted) {
      reason.message = "it is not admitted: " + reason.message;
      reasons.insert(reasons.begin(), std::move(reason));
      return reasons;
    }
    const std::string lack =
        wait.ask.request == 0 ? "waits" : "lacks " + count_of(wait.containers, "container");
    reason.message = fmt::format("{} {}: {}", name_of(wait.ask), lack, reason.message);
    reasons.push_back(std::move(reason));
  }
  if (!app.master_started) return reasons;
  for (const Ask& ask : asks_of(app).subspan(1)) {
    if (ask.made || ask.unfinished == ask.running) continue;
    const Millis due = *app.master_started + app.given->requests[ask.key.request - 1].after;
    reasons.push_back(
        {reason::kNotYet, fmt::format("{} is made at {}", name_of(ask.key), describe_duration(due))});
  }
  return reasons;
}

AppOutcome Applications::outcome_of(AppId id) const {
  const App& app = apps_[index_of(id)];
  AppOutcome outcome{.state = app.state,
                     .admitted = app.was_admitted,
                     .started = app.started,
                     .finished = app.finished,
                     .waiting = reasons_of(id)};
  if (app.state == AppState::kUnsubmitted || app.state == AppState::kRejected) return outcome;
  outcome.queue = app.leaf == kRootQueue ? former_queues_.at(id) : host_.tree()[app.leaf].path;
  if (app.finished) return outcome;
  std::map<NodeId, std::int64_t> by_node;
  for (const RunningContainer& container : checked(host_.allocator().containers(id)))
    ++by_node[container.spec.node];
  for (const auto& [node, count] : by_node) {
    outcome.nodes.push_back({node, count});
    outcome.containers += count;
  }
  return outcome;
}

void Applications::watch_usage(const std::function<void(const UsageChange&)>& watcher) {
  watcher_ = &watcher;
  usage_.watch();
}

void Applications::report_usage(Millis now) {
  if (watcher_ == nullptr) return;
  usage_rose_ = false;
  for (const auto& [place, before] : usage_.take_touched()) {
    const auto [queue, label] = place;
    const Resources used = usage_.current(queue, label);
    if (used != before)
      (*watcher_)({now, host_.tree()[queue].path, host_.cluster().labels[index_of(label)].name, used});
  }
}

std::vector<AppOutcome> Applications::app_outcomes() const {
  std::vector<AppOutcome> outcomes(apps_.size());
  for (std::size_t rank = 0; rank < apps_.size(); ++rank) {
    outcomes[apps_[rank].given - workload_.apps.data()] = outcome_of(id_at<AppId>(rank));
  }
  return outcomes;
}

std::vector<QueueOutcome> Applications::queue_outcomes(Millis end) const {
  std::vector<QueueOutcome> outcomes(waits_.size());
  for (const App& app : apps_) {
    if (app.leaf == kRootQueue || app.finished) continue;
    for (const Ask& ask : asks_of(app)) outcomes[index_of(app.leaf)].waiting += ask.backlog.size();
  }
  // Children come after their parents, so each is complete when it is added to its parent.
  for (std::size_t at = outcomes.size(); at-- > 0;) {
    QueueOutcome& outcome = outcomes[at];
    for (std::size_t label = 0; label < host_.cluster().labels.size(); ++label) {
      outcome.usage.push_back(usage_.summary(id_at<QueueId>(at), id_at<LabelId>(label), end));
    }
    outcome.waits.merge(waits_[at]);
    if (at == index_of(kRootQueue)) break;
    QueueOutcome& parent = outcomes[index_of(host_.tree().queues[at].parent)];
    parent.waits.merge(outcome.waits);
    parent.waiting += outcome.waiting;
  }
  return outcomes;
}

}  // namespace capsched::sim
