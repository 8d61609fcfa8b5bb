#include "sim/run_findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"
#include "sim/submission.hpp"

namespace capsched::sim {
namespace {

/// A kind of key that changes what Hadoop does, unless it has the harmless value.
struct Unsimulated {
  std::string_view key_ending;
  std::string_view harmless;
  std::string_view what;
};

constexpr std::array kUnsimulated = std::to_array<Unsimulated>({
    {".scheduler.monitor.enable", "false", "preemption"},
    {".queue-mappings", "", "placement rules"},
    {".mapping-rule-json", "", "placement rules"},
    {".mapping-rule-json-file", "", "placement rules"},
    {".acl_submit_applications", "*", "access control lists"},
    {".auto-create-child-queue.enabled", "false", "auto-created queues"},
    {".auto-queue-creation-v2.enabled", "false", "auto-created queues"},
    {"-application-lifetime", "-1", "application lifetimes"},
    {".priority", "0", "queue priorities"},
    {".weight", "1", "user weights in user limits"},
    {".enable-size-based-weight", "false", "size-based weights"},
    {".exclusive-enforced-partitions", "", "enforced partitions"},
    {".reservable", "false", "the reservation system"},
    {".capability", "", "capability limits"},
});

Diagnostic not_simulated(std::string_view what, SourceLocation where) {
  return {Severity::kWarning,
          std::string(code::kNotSimulated),
          fmt::format("this run leaves out {}", what),
          {},
          std::move(where)};
}

void find_in_configuration(const Properties& properties, Diagnostics& findings) {
  std::vector<std::string_view> reported;
  for (const Property& property : properties.history()) {
    if (!property.key.starts_with("yarn.") && !property.key.starts_with("capsched.")) continue;
    for (const auto& [key_ending, harmless, what] : kUnsimulated) {
      if (!property.key.ends_with(key_ending) || std::ranges::count(reported, what) > 0) continue;
      if (to_lower(trim(property.value)) == harmless || properties.find(property.key) != &property) continue;
      reported.push_back(what);
      findings.push_back(not_simulated(what, property.where()));
    }
  }
}

void find_in_cluster(const Cluster& cluster, Diagnostics& findings) {
  const auto shared = std::ranges::find(cluster.labels, false, &Label::exclusive);
  if (shared == cluster.labels.end()) return;
  findings.push_back(not_simulated(
      "the lending of idle nodes of the non-exclusive label " + quote(shared->name), {cluster.file}));
}

void find_priorities(const QueueTree& tree, const Workload& workload, const Outcome& outcome,
                     Diagnostics& findings) {
  std::map<QueueId, int> first_in_leaf;
  for (std::size_t at = 0; at < workload.apps.size(); ++at) {
    const std::optional<QueueId> leaf = outcome.apps[at].queue;
    if (!leaf) continue;
    const int priority = priority_in(tree[*leaf], workload.apps[at], tree.settings);
    if (first_in_leaf.emplace(*leaf, priority).first->second == priority) continue;
    findings.push_back(not_simulated("application priorities, except in the order of admission",
                                     {workload.file, workload.apps[at].line}));
    return;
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
       {},
       {workload.file, app.line}});
}

}  // namespace

Diagnostics run_findings(const QueueTree& tree, const Cluster& cluster, const Workload& workload,
                         const Outcome& outcome) {
  Diagnostics findings;
  find_rejections(workload, outcome, findings);
  find_in_configuration(tree.configuration->properties, findings);
  find_in_cluster(cluster, findings);
  find_priorities(tree, workload, outcome, findings);
  find_idle_tier(workload, findings);
  return findings;
}

}  // namespace capsched::sim
