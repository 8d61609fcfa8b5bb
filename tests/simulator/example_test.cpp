#include <gmock/gmock.h>

#include "config/xml/folder.hpp"
#include "core/files.hpp"
#include "engine/start_up/start_up.hpp"
#include "tests/simulator/scenario.hpp"

namespace capsched::sim {

TEST(TopologyExample, KeepsGangsTogetherAndExplainsTheOneThatCannotBe) {
  const std::string folder = CAPSCHED_SOURCE_DIR "/conf-examples/topology";
  const StartUp started = start_up(load_configuration(folder));
  ASSERT_TRUE(started.diagnostics.empty());
  const JsonDocument nodes(local_files()->read(folder + "/cluster.json"), "cluster.json");
  const Cluster cluster = make_cluster(&nodes, {}, {}, started.tree.settings.types);
  const JsonDocument file(local_files()->read(folder + "/workload.json"), "workload.json");
  const Workload workload = read_workload(file, started.tree.settings, cluster);
  const Outcome outcome = simulate(started.tree, cluster, workload,
                                   {.scheduler = default_scheduler(started.tree, workload).kind});

  std::map<std::string, std::int64_t> by_rack;
  for (const auto& [node, count] : outcome.apps[0].nodes)
    by_rack[cluster.nodes[index_of(node)].rack] += count;
  EXPECT_THAT(by_rack, testing::Contains(testing::Pair(testing::_, testing::Ge(6))));
  EXPECT_THAT(outcome.apps[1].finished.value(), within_heartbeats(310'000, 2));
  EXPECT_EQ(codes_of(outcome.apps[2]), Codes{"GANG_DOES_NOT_FIT"});
  EXPECT_THAT(outcome.apps[2].waiting[0].message, testing::HasSubstr("9 containers at once in one rack"));
  EXPECT_EQ(outcome.apps[3].state, AppState::kFinished);
}

}  // namespace capsched::sim
