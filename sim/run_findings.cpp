#include "sim/run_findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "engine/capability.hpp"
#include "engine/refresh/codes.hpp"
#include "engine/refresh/stale.hpp"
#include "host/durations.hpp"

namespace capsched::sim {
namespace {

/// A kind of key that changes what Hadoop does, unless it has the harmless value.
struct Unsimulated {
  std::string_view key_ending;
  std::string_view harmless;
  std::string_view what;
};

constexpr std::array kUnsimulated = std::to_array<Unsimulated>({
    {".underutilized-preemption.enabled", "false", "preemption for queue priorities"},
    {"-after-satisfied.enabled", "false", "preemption that balances queues above their guarantees"},
    {".exclusive-enforced-partitions", "", "enforced partitions"},
    {".reservable", "false", "the reservation system"},
});

Diagnostic not_simulated(std::string_view what, SourceLocation where) {
  return {Severity::kWarning,
          std::string(code::kNotSimulated),
          fmt::format("this run leaves out {}", what),
          {},
          std::move(where)};
}

void find_in_configuration(const Properties& properties, std::vector<std::string_view>& reported,
                           Diagnostics& findings) {
  for (const Property& property : properties.history()) {
    if (!property.key.starts_with("yarn.")) continue;
    for (const auto& [key_ending, harmless, what] : kUnsimulated) {
      if (!property.key.ends_with(key_ending) || std::ranges::count(reported, what) > 0) continue;
      if (to_lower(trim(property.value)) == harmless || properties.find(property.key) != &property) continue;
      reported.push_back(what);
      findings.push_back(not_simulated(what, property.where()));
    }
  }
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

Diagnostics run_findings(const QueueTree& tree, const Workload& workload, const Outcome& outcome) {
  Diagnostics findings;
  find_rejections(workload, outcome, findings);
  std::vector<std::string_view> reported;
  find_in_configuration(tree.configuration->properties, reported, findings);
  if (outcome.changed_tree && outcome.changed_tree->configuration != tree.configuration) {
    find_in_configuration(outcome.changed_tree->configuration->properties, reported, findings);
    append(findings, Capabilities(*outcome.changed_tree).faults());
  }
  find_idle_tier(workload, findings);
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
