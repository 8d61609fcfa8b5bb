#include "simulator/unmodelled.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "plan/monitor_reader.hpp"

namespace capsched::sim {
namespace {

bool is_own_class(std::string_view name) {
  return name.find('.') != std::string_view::npos && !name.starts_with("org.apache.hadoop.");
}

bool has_default(const KeyReader& keys, const KeySpec& spec) {
  const std::string_view fallback = default_of(spec.id, keys.version());
  if (spec.type == KeyType::kBoolean) return keys.boolean(spec.id) == (fallback == "true");
  if (spec.type == KeyType::kInt || spec.type == KeyType::kLong)
    return std::to_string(keys.long_integer(keys.value(spec.id), 0)) == fallback;
  return to_lower(trim(keys.value(spec.id).text)) == fallback;
}

/// Null unless the key has a value there that the run leaves out.
const Property* left_out_in(const KeyReader& keys, const Unmodelled& row) {
  const Value value = keys.value(row.key);
  if (!value) return nullptr;
  const bool is_modelled = row.values == Unmodelled::Values::kOwnClass
                               ? std::ranges::none_of(split_list(value.text), is_own_class)
                               : has_default(keys, spec_of(row.key));
  return is_modelled ? nullptr : value.source;
}

const Property* first_left_out(const QueueTree& tree, const MonitorReader& reader, const Unmodelled& row) {
  const KeyScope scope = spec_of(row.key).scope;
  if (scope == KeyScope::kSite) return left_out_in(reader.all(), row);
  if (scope == KeyScope::kScheduler) return left_out_in(reader.scheduler(), row);
  for (const Queue& queue : tree.queues) {
    if (const Property* found = left_out_in(reader.of(queue), row)) return found;
  }
  return nullptr;
}

}  // namespace

std::span<const Unmodelled> unmodelled_keys() {
  using enum Key;
  using enum Unmodelled::Values;
  using enum Unmodelled::When;
  static constexpr auto kRows = std::to_array<Unmodelled>({
      {kPreemptionForReserved, "preemption for reserved containers", kPreemptingUnderCapsched},
      {kPreemptionCountsReserved, "the further share for a queue with reserved containers",
       kPreemptingUnderCapsched},
      {kPreemptionConservative, "conservative preemption between queues", kPreemptingUnderCapsched},
      {kInnerPreemptionConservative, "the choice of conservative preemption within a queue",
       kPreemptingUnderCapsched},
      {kPreemptionBalances, "preemption that balances queues above their guarantees",
       kPreemptingUnderCapsched},
      {kPriorityPreemption, "preemption for queue priorities", kPreemptingUnderCapsched},
      {kLazyPreemption, "lazy preemption", kPreemptingUnderCapsched},
      {kOffSwitchPerHeartbeat, "the pace of heartbeats", kUnderCapsched},
      {kAssignmentsPerHeartbeat, "the pace of heartbeats", kUnderCapsched},
      {kMultipleAssignments, "the pace of heartbeats", kUnderCapsched},
      {kHeartbeatScaling, "the pace of heartbeats"},
      {kAsynchronous, "how often the scheduler looks at a node", kUnderCapsched},
      {kAsynchronousThreads, "how often the scheduler looks at a node"},
      {kAsynchronousBacklog, "how often the scheduler looks at a node"},
      {kAsynchronousInterval, "how often the scheduler looks at a node", kUnderCapsched},
      {kLookPastReservations, "keeping an application to its reserved nodes", kUnderCapsched},
      {kMultiNodeEnabled, "multi-node placement"},
      {kAppPlacementAllocator, "the class that picks nodes"},
      {kEnforcedLabels, "enforced partitions"},
      {kExclusivePartitions, "enforced partitions"},
      {kReservable, "the reservation system"},
      {kWorkflowPriorities, "priorities by workflow tag"},
      {kTagPlacement, "placement by tag"},
      {kPreprocessor, "placement by the submitting host"},
      {kStaticGroups, "groups other than the workload's"},
      {kAuthorizer, "the class that judges access"},
      {kPluginMode, "the plugin's mode, and applies capabilities, lending limits and gangs", kUnderCapsched},
      {kPluginDrill, "the plugin's rehearsed failure"},
      {kResourceCalculator, "a class that is not Hadoop's", kAlways, kOwnClass},
      {kMonitorPolicies, "a class that is not Hadoop's", kAlways, kOwnClass},
      {kPlacementRules, "a class that is not Hadoop's", kAlways, kOwnClass},
      {kOrderingPolicy, "a class that is not Hadoop's", kAlways, kOwnClass},
      {kManagementPolicy, "a class that is not Hadoop's", kAlways, kOwnClass},
  });
  return kRows;
}

Diagnostic not_simulated(std::string_view what, SourceLocation where) {
  return {Severity::kWarning,
          std::string(code::kNotSimulated),
          fmt::format("this run leaves out {}", what),
          {},
          std::move(where)};
}

void find_unmodelled(const QueueTree& tree, SchedulerKind scheduler, std::set<Key>& reported,
                     Diagnostics& findings) {
  const MonitorReader reader(tree);
  const bool preempts = reader.runs("ProportionalCapacityPreemptionPolicy");
  for (const Unmodelled& row : unmodelled_keys()) {
    if (row.when != Unmodelled::When::kAlways && scheduler == SchedulerKind::kStock) continue;
    if (reported.contains(row.key) || (row.when == Unmodelled::When::kPreemptingUnderCapsched && !preempts))
      continue;
    const Property* found = first_left_out(tree, reader, row);
    if (found == nullptr) continue;
    reported.insert(row.key);
    findings.push_back(
        not_simulated(fmt::format("{} ({})", row.what, short_key(found->key)), found->where()));
  }
}

void note_unmodelled_release(const QueueTree& tree, SchedulerKind scheduler, Diagnostics& findings) {
  if (scheduler != SchedulerKind::kStock || tree.settings.has(Trait::kSchedulerModelled)) return;
  findings.push_back(not_simulated(
      fmt::format(
          "how Hadoop {} schedules and preempts unlike 3.3: it has that release's limits and placement, "
          "under the scheduler of 3.3",
          name_of(tree.settings.version)),
      {tree.configuration->scheduler_file}));
}

}  // namespace capsched::sim
