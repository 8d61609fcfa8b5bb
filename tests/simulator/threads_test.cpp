#include <gtest/gtest.h>

#include <future>

#include "tests/simulator/scenario.hpp"
#include "tests/support/xml.hpp"

namespace capsched::sim {

TEST(Simulate, RunsOnSeveralThreadsFromOneSetOfInputs) {
  const test::Keys keys{{"root.queues", "users"},
                        {"root.users.capacity", "100"},
                        {"root.users.auto-queue-creation-v2.enabled", "true"}};
  Scenario scenario{{keys.begin(), keys.end()}};
  scenario.keys["yarn.resourcemanager.scheduler.monitor.enable"] = "true";
  const QueueTree tree = scenario.tree();
  const JsonDocument nodes(scenario.cluster, "cluster.json");
  const Cluster cluster = make_cluster(&nodes, {}, {}, tree.settings.types);
  const JsonDocument file(R"({"apps": [
      {"queue": "root.users.a", "requests": [{"count": 99, "resources": {"memory-mb": 1024}, "duration_ms": 60000}]},
      {"queue": "root.users.b", "submit_ms": 1000, "requests": [{"count": 9, "resources": {"memory-mb": 1024}}]}],
    "events": [{"at_ms": 500, "reload": "next.xml"}, {"at_ms": 30000, "node": "/a", "state": "LOST"}]})",
                          "workload.json");
  Workload workload = read_workload(file, tree.settings, cluster);
  load_reloads(workload, {.files = memory_files({{"next.xml", test::scheduler_xml(keys)}})});

  const auto play = [&] {
    std::vector<std::int64_t> totals;
    for (const SchedulerKind scheduler : kBothSchedulers) {
      const Outcome outcome = simulate(tree, cluster, workload, {.scheduler = scheduler});
      totals.insert(totals.end(), {outcome.end, outcome.allocations, outcome.preemptions, outcome.lost});
    }
    return totals;
  };
  std::vector<std::future<std::vector<std::int64_t>>> runs(4);
  for (auto& run : runs) run = std::async(std::launch::async, play);
  const std::vector<std::int64_t> alone = play();
  EXPECT_GT(alone[1], 110);
  for (auto& run : runs) EXPECT_EQ(run.get(), alone);
}

}  // namespace capsched::sim
