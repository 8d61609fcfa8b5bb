#include "simulator/inference/log_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "simulator/clock_time.hpp"
#include "simulator/inference/logged_cluster.hpp"

namespace capsched::sim {
namespace {

constexpr const char* kGiveNodes = "give --cluster, or add the log in which the ResourceManager started";

std::vector<std::string> undeclared_resources(const ClusterHistory& history, const ResourceTypes& types) {
  std::set<std::string> names;
  for (const LoggedSize& size : history.sizes) {
    for (const auto& [name, amount] : size.others) {
      if (!types.find(name)) names.insert(quote(name));
    }
  }
  return {names.begin(), names.end()};
}

/// Only one between two submissions divides the workload.
std::vector<std::string> refreshes_during(const Workload& workload, const ClusterHistory& history) {
  std::vector<std::string> times;
  if (workload.apps.empty()) return times;
  const Millis start = workload.start.value_or(0);
  for (const Millis at : history.refreshes) {
    if (at > start + workload.apps.front().submit && at < start + workload.apps.back().submit)
      times.push_back(format_clock_time(at - at % 1000));
  }
  return times;
}

/// A node that registered before the log, and got no container in it, shows only in the cluster's total.
Amount unseen_memory(const ClusterHistory& history) {
  if (history.cluster_size == kNoIndex) return 0;
  Amount left = history.sizes[history.cluster_size].memory_mb;
  for (const LoggedNode& node : history.nodes) {
    if (node.size != kNoIndex) left -= std::min(left, history.sizes[node.size].memory_mb);
  }
  return left;
}

}  // namespace

std::vector<LogNote> assumptions_of(const ClusterHistory& history, const Inference& inference) {
  std::vector<LogNote> notes = history.assumptions;
  const auto add = [&](std::string_view kind, std::int64_t count, std::string_view what) {
    if (count > 0) notes.push_back({kind, count, fmt::format("{} {}", count_of(count, "application"), what)});
  };
  add("applications_unfinished", inference.unfinished,
      "had not ended, so that work stops where the log does");
  add("applications_held_back", inference.held_back,
      "seemed to want more executors than there was room for, so their number is an estimate");
  return notes;
}

Diagnostics log_findings(const ClusterHistory& history, const Inference& inference,
                         const ResourceTypes& types, bool uses_its_nodes) {
  Diagnostics findings;
  const auto add = [&](Severity severity, std::string_view code, std::string message, std::string fix = {}) {
    findings.push_back(
        {severity, std::string(code), std::move(message), std::move(fix), {inference.workload.file}});
  };
  std::vector<std::string_view> parts;
  for (const LogNote& note : history.set_aside) parts.emplace_back(note.text);
  if (!parts.empty())
    add(Severity::kWarning, code::kLogSetAside, fmt::format("set aside: {}", fmt::join(parts, "; ")));
  for (const LogNote& note : assumptions_of(history, inference))
    add(Severity::kNote, code::kLogAssumed, note.text);
  if (const std::vector<std::string> times = refreshes_during(inference.workload, history); !times.empty()) {
    add(Severity::kWarning, code::kLogHasRefresh,
        fmt::format(
            "the queues were refreshed at {}, so more than one configuration may have written the log",
            list_of(times, 3)),
        "if they changed, pick the time of one configuration with --from and --to");
  }
  if (const std::vector<std::string> names = undeclared_resources(history, types); !names.empty()) {
    add(Severity::kWarning, code::kLogResourceUnknown,
        fmt::format("the replay leaves out {}, which the configuration does not declare", list_of(names)),
        "add resource-types.xml to the configuration");
  }
  if (const std::int64_t known = registered_nodes(history);
      uses_its_nodes && known < std::ssize(history.nodes)) {
    add(Severity::kWarning, code::kLogNodesAssumed,
        fmt::format("the log has the sizes of {} of its {}, and the others are given the commonest of those",
                    with_commas(known), count_of(std::ssize(history.nodes), "node")),
        kGiveNodes);
  } else if (const Amount missing = unseen_memory(history); uses_its_nodes && missing > 0) {
    add(Severity::kWarning, code::kLogNodesAssumed,
        fmt::format(
            "the run lacks nodes that the log does not name: the cluster had up to {} MB more than its {}",
            with_commas(missing), count_of(known, "node")),
        kGiveNodes);
  }
  return findings;
}

}  // namespace capsched::sim
