#include "simulator/saturation.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

Cluster cluster_of(const Scenario& scenario, const QueueTree& tree) {
  const JsonDocument file(scenario.cluster, "cluster.json");
  return make_cluster(&file, {}, {}, tree.settings.types);
}

class Saturating : public ::testing::TestWithParam<SchedulerKind> {};

INSTANTIATE_TEST_SUITE_P(Both, Saturating, ::testing::Values(SchedulerKind::kStock, SchedulerKind::kCapsched),
                         [](const auto& run) { return std::string(name_of(run.param)); });

TEST_P(Saturating, FillsAClusterOfMoreContainersThanTheAllocatorHolds) {
  Scenario scenario{{{"yarn.scheduler.minimum-allocation-mb", "1"},
                     {"root.queues", "a,b"},
                     {"root.a.capacity", "25"},
                     {"root.a.maximum-capacity", "50"},
                     {"root.b.capacity", "75"}},
                    R"({"nodes": [{"count": 3000, "resources": {"memory-mb": 524288, "vcores": 64}}]})"};
  scenario.in_site = true;
  const QueueTree tree = scenario.tree();
  Saturation saturation(tree, cluster_of(scenario, tree), kNoLabel, GetParam());
  const std::array leaves{tree.by_path.at("root.a"), tree.by_path.at("root.b")};
  constexpr Amount kQuarter = Amount{3000} * 524288 / 4;
  EXPECT_EQ(saturation.fill(std::span(leaves).first(1), 100)[0][kMemory], 2 * kQuarter);
  EXPECT_EQ(saturation.fill(std::span(leaves).first(1), 1)[0][kMemory], kQuarter + 1);
  EXPECT_EQ(saturation.fill(std::span(leaves).last(1), 100)[0][kMemory], 4 * kQuarter);
  // Queues are ranked in floats, which cannot tell such amounts apart to the MB.
  EXPECT_LT(std::abs(saturation.fill(leaves, 100)[1][kMemory] - 3 * kQuarter), 128);
}

Scenario random_crowd(unsigned seed) {
  std::mt19937 random(seed);
  const auto pick = [&](std::initializer_list<const char*> values) {
    return values.begin()[random() % values.size()];
  };
  Scenario scenario{
      {{"yarn.scheduler.minimum-allocation-mb", "96"}, {"root.queues", "a,b,c"}, {"root.a.queues", "x,y"}},
      R"({"nodes": [{"count": 7, "resources": {"memory-mb": 30000, "vcores": 280}},
                                  {"count": 2, "resources": {"memory-mb": 20000, "vcores": 400}},
                                  {"state": "UNHEALTHY", "resources": {"memory-mb": 9000, "vcores": 9}}]})"};
  scenario.in_site = true;
  if (seed % 2 == 0)
    scenario.keys["resource-calculator"] = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
  if (seed % 3 == 0) scenario.keys["legacy-queue-mode.enabled"] = "false";
  for (const std::string queue : {"root.a", "root.b", "root.c", "root.a.x", "root.a.y"}) {
    scenario.keys[queue + ".capacity"] = pick({"1w", "2w", "7w", queue == "root.c" ? "0w" : "3w"});
    scenario.keys[queue + ".maximum-capacity"] =
        pick({"100", "100", "60", "23", seed % 3 == 0 ? "[memory=20%,vcores=90%]" : "40"});
    scenario.keys[queue + ".user-limit-factor"] = pick({"1", "-1", "0.3", "2"});
    scenario.keys[queue + ".minimum-user-limit-percent"] = pick({"100", "20"});
    if (random() % 5 == 0) scenario.keys["capsched." + queue + ".capability"] = "[vcores=301]";
  }
  return scenario;
}

TEST_P(Saturating, AgreesWithARunOfSingleContainers) {
  const std::array<std::string, 4> paths{"root.a.x", "root.a.y", "root.b", "root.c"};
  for (unsigned seed = 0; seed < 24; ++seed) {
    Scenario scenario = random_crowd(seed);
    scenario.options.scheduler = GetParam();
    const QueueTree tree = scenario.tree();
    const int users = seed % 4 < 2 ? 1 : 5;
    std::string apps;
    std::vector<QueueId> leaves;
    for (int user = 0; user < users; ++user) {
      for (const std::string& path : paths) {
        if (user == 0) leaves.push_back(tree.by_path.at(path));
        apps += fmt::format(R"({}{{"user": "user{}", "queue": "{}", "master": null,
                               "requests": [{{"count": 9000, "resources": {{"memory-mb": 96}}}}]}})",
                            apps.empty() ? "" : ",", user, path);
      }
    }
    const Outcome singly = scenario.play(apps);
    const std::vector<Resources> held =
        Saturation(tree, cluster_of(scenario, tree), kNoLabel, GetParam()).fill(leaves, users);
    for (std::size_t at = 0; at < leaves.size(); ++at) {
      const Resources& expected = singly.queues[index_of(leaves[at])].usage[0].current;
      EXPECT_EQ(std::pair(held[at][kMemory], held[at][kVcores]),
                std::pair(expected[kMemory], expected[kVcores]))
          << "seed " << seed << ", " << paths.at(at);
    }
  }
}

}  // namespace
}  // namespace capsched::sim
