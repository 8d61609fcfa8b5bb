#include "simulator/run_findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "engine/capability.hpp"
#include "engine/refresh/codes.hpp"
#include "engine/refresh/stale.hpp"
#include "plan/durations.hpp"
#include "plan/scheduler/reload.hpp"
#include "simulator/unmodelled.hpp"

namespace capsched::sim {
namespace {

/// Hadoop ends what still runs on a draining node once this has passed.
void find_drain_timeout(const QueueTree& tree, const Workload& workload, Diagnostics& findings) {
  const Property* timeout = tree.configuration->properties.find(
      "yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs");
  if (timeout != nullptr && trim(timeout->value) != "-1" &&
      std::ranges::count(workload.events, NodeState::kDecommissioning, &Event::state) > 0)
    findings.push_back(not_simulated("the timeout of a graceful decommission", timeout->where()));
}

void find_idle_tier(const Workload& workload, Diagnostics& findings) {
  const auto has_idle_tier = [](const Request& request) {
    return request.gang && request.gang->tier > 0 && request.gang->mode == TopologyMode::kNone;
  };
  const auto app = std::ranges::find_if(workload.apps, [&](const Application& given) {
    return std::ranges::any_of(given.requests, has_idle_tier);
  });
  if (app == workload.apps.end()) return;
  findings.push_back(not_simulated("the tier of a gang that has no mode", {workload.file, app->line}));
  findings.back().fix = R"(add "mode": "hard")";
}

/// The run's first tree if it has such settings, else its last one if that has, else null.
template <class Settings>
const QueueTree* first_with(const QueueTree& tree, const Outcome& outcome) {
  for (const QueueTree* each : {&tree, outcome.changed_tree.get()}) {
    if (each != nullptr && !Settings(*each).is_empty()) return each;
  }
  return nullptr;
}

void find_plugin_features(const QueueTree& tree, const Workload& workload, const Outcome& outcome,
                          Diagnostics& findings) {
  const auto ignored = [&](std::string_view what, SourceLocation where) {
    findings.push_back(
        not_simulated(fmt::format("{}, which stock Hadoop does not know", what), std::move(where)));
    findings.back().fix = "add --scheduler capsched to see what the plugin would do";
  };
  const auto app = std::ranges::find_if(workload.apps, &Application::has_gang);
  if (app != workload.apps.end()) ignored("gangs", {workload.file, app->line});
  if (const QueueTree* first = first_with<Capabilities>(tree, outcome))
    ignored("capabilities", {first->configuration->scheduler_file});
  if (const QueueTree* first = first_with<LendingLimits>(tree, outcome))
    ignored("lending limits", {first->configuration->scheduler_file});
}

void find_rejections(const Workload& workload, const Outcome& outcome, Diagnostics& findings) {
  const auto first = std::ranges::find(outcome.apps, AppState::kRejected, &AppOutcome::state);
  if (first == outcome.apps.end()) return;
  const Application& app = workload.apps[first - outcome.apps.begin()];
  const auto count = std::ranges::count(outcome.apps, AppState::kRejected, &AppOutcome::state);
  findings.push_back(
      {Severity::kWarning,
       std::string(code::kApplicationsRejected),
       fmt::format("Hadoop would reject {}, {}{}: {}", count_of(count, "application"),
                   count == 1 ? "" : "such as ", quote(app.name), first->waiting.front().sentence()),
       first->waiting.front().fix,
       {workload.file, app.line}});
}

}  // namespace

Diagnostic reload_refused(const Diagnostic& cause, const Event& event, const std::string& workload_file) {
  const SourceLocation& where = cause.where;
  return {Severity::kWarning,
          std::string(code::kReloadRefused),
          fmt::format("the reload of {} at {} is refused, and changes nothing: {}{}", event.reload,
                      describe_duration(event.at), cause.message,
                      where.line > 0 ? fmt::format(" ({}:{})", where.file, where.line) : ""),
          cause.fix,
          {workload_file, event.line}};
}

Diagnostic stale_after_reload(const std::vector<std::string>& queues, const Event& event,
                              const std::string& workload_file) {
  return {
      Severity::kWarning,
      std::string(code::kStaleAfterRefresh),
      fmt::format("after the reload of {} at {} Hadoop can keep old guarantees for {}; the run keeps what an "
                  "old weight leaves behind, but not the figures on a label whose keys are dropped",
                  event.reload, describe_duration(event.at), list_of(queues)),
      std::string(kStaleFix),
      {workload_file, event.line},
      queues.front()};
}

Diagnostic never_settles(Millis since, Millis stopped, const std::string& workload_file) {
  return {Severity::kWarning,
          std::string(code::kNeverSettles),
          fmt::format(
              "the run was stopped at {}: since {}, containers have been preempted and started again, and "
              "no task has ended",
              describe_duration(stopped), describe_duration(since)),
          "say with --until when to stop",
          {workload_file}};
}

Diagnostics run_findings(const QueueTree& tree, const Workload& workload, const Outcome& outcome) {
  Diagnostics findings;
  find_rejections(workload, outcome, findings);
  if (outcome.changed_tree && outcome.changed_tree->configuration != tree.configuration) {
    append(findings, Capabilities(*outcome.changed_tree).faults());
    append(findings, LendingLimits(*outcome.changed_tree).faults());
  }
  if (outcome.filled_the_allocator) {
    findings.push_back(not_simulated(
        fmt::format("containers beyond {} at one time, so usage is too low and waits are too long",
                    with_commas(AllocatorSettings::kMaxContainers)),
        {workload.file}));
    findings.back().fix = "simulate fewer and larger containers";
  }
  find_drain_timeout(tree, workload, findings);
  if (outcome.scheduler == SchedulerKind::kStock) {
    find_plugin_features(tree, workload, outcome, findings);
  } else {
    find_idle_tier(workload, findings);
  }
  if (workload.is_replay) {
    append(findings, workload.set_aside);
    findings.push_back(not_simulated(
        "the real containers of the replayed applications, and their placement and access checks: each "
        "holds its average usage, in the queue where it ran, for as long as it ran; one that has not ended "
        "keeps what it holds and what it asks for",
        {workload.file}));
  }
  return findings;
}

}  // namespace capsched::sim
