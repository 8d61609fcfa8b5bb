// Plays a small scenario: queue keys, a cluster and a workload, all given as text.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <map>
#include <string>
#include <vector>

#include "config/configuration.hpp"
#include "config/xml/folder.hpp"
#include "engine/start_up/start_up.hpp"
#include "labels/cluster_input.hpp"
#include "simulator/simulation.hpp"
#include "simulator/workload_file.hpp"

namespace capsched::sim {

using Codes = std::vector<std::string_view>;

inline constexpr std::array kBothSchedulers{SchedulerKind::kStock, SchedulerKind::kCapsched};

struct Scenario {
  /// A key that does not start with "yarn.", "capsched." or "hadoop." is under yarn.scheduler.capacity.
  std::map<std::string, std::string> keys;
  /// 64 GiB in all.
  std::string cluster = R"({"nodes": [
      {"name": "a", "count": 2, "rack": "/a", "resources": {"memory-mb": 16384, "vcores": 16}},
      {"name": "b", "count": 2, "rack": "/b", "resources": {"memory-mb": 16384, "vcores": 16}}]})";
  std::optional<Millis> until;
  HadoopVersion version = HadoopVersion::k35;
  bool in_site = false;  ///< the keys are in the site's file, and not in the scheduler's
  RunOptions options;    ///< but for `until`

  [[nodiscard]] Scenario under(SchedulerKind scheduler) const {
    Scenario changed = *this;
    changed.options.scheduler = scheduler;
    return changed;
  }

  /// Unless the keys say otherwise, the root has one leaf, "default".
  [[nodiscard]] QueueTree tree() const {
    auto all = keys;
    if (all.emplace("root.queues", "default").second) all.emplace("root.default.capacity", "100");
    std::string xml = "<configuration>\n";
    std::vector<Property> site;
    for (const auto& [key, value] : all) {
      const bool is_full =
          key.starts_with("yarn.") || key.starts_with("capsched.") || key.starts_with("hadoop.");
      site.push_back({(is_full ? "" : "yarn.scheduler.capacity.") + key, value});
      xml.append("<property><name>").append(site.back().key);
      xml.append("</name><value>").append(value).append("</value></property>\n");
    }
    StartUp started =
        start_up(in_site ? adopt_properties(site)
                         : parse_configuration(xml + "</configuration>", "capacity-scheduler.xml"),
                 version);
    if (has_errors(started.diagnostics)) throw std::logic_error(started.diagnostics.front().message);
    return std::move(started.tree);
  }

  /// `apps` and `events` are the insides of the workload's two lists.
  [[nodiscard]] Outcome play(const std::string& apps, const std::string& events = "") const {
    return play_on(tree(), apps, events);
  }

  [[nodiscard]] Outcome play_on(const QueueTree& queues, const std::string& apps,
                                const std::string& events = "") const {
    const JsonDocument cluster_file(cluster, "cluster.json");
    const Cluster nodes = make_cluster(&cluster_file, {}, {}, queues.settings.types);
    const JsonDocument file("{\"apps\": [" + apps + "], \"events\": [" + events + "]}", "workload.json");
    RunOptions run = options;
    run.until = until;
    Workload workload = read_workload(file, queues.settings, nodes);
    load_reloads(workload, {});
    return simulate(queues, nodes, workload, run);
  }
};

/// One node of 16 GiB, on whose heartbeats stock Hadoop schedules. The node heartbeats at 860 ms past each
/// second, the first application 383 ms after its submission, and the second 493 ms after.
inline Scenario one_node(SchedulerKind scheduler = SchedulerKind::kCapsched) {
  return Scenario{{{"schedule-asynchronously.enable", "false"}},
                  R"({"nodes": [{"name": "n", "resources": {"memory-mb": 16384, "vcores": 16}}]})"}
      .under(scheduler);
}

/// No earlier than `time`, and at most so many heartbeats later.
inline auto within_heartbeats(Millis time, int heartbeats) {
  return testing::AllOf(testing::Ge(time), testing::Le(time + heartbeats * Millis{1'000}));
}

inline Codes codes_of(const AppOutcome& app) {
  Codes codes;
  for (const Reason& reason : app.waiting) codes.push_back(reason.code);
  return codes;
}

inline std::vector<std::int64_t> containers_of(const Outcome& outcome) {
  std::vector<std::int64_t> counts;
  counts.reserve(outcome.apps.size());
  for (const AppOutcome& app : outcome.apps) counts.push_back(app.containers);
  return counts;
}

}  // namespace capsched::sim
