#include <gmock/gmock.h>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// An unmanaged application that wants 40 GiB, of which a node has 16.
std::string forty_with(const std::string& fields) {
  return R"({"master": null, "requests": [{"count": 40, "resources": {}, )" + fields + "}]}";
}

std::vector<std::int64_t> by_node(const AppOutcome& app) {
  std::vector<std::int64_t> counts(4);
  for (const auto& [node, count] : app.nodes) counts.at(index_of(node)) = count;
  return counts;
}

TEST(Preferences, WidenFromTheNodeToItsRackAndBeyondAsTheDelayPasses) {
  Scenario scenario{{{"yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "4000"},
                     {"node-locality-delay", "1"},
                     {"rack-locality-additional-delay", "2"},
                     {"rack-locality-full-reset", "false"}}};
  scenario.options.scheduler = SchedulerKind::kCapsched;
  const auto at = [&](Millis until) {
    scenario.until = until;
    return scenario.play(forty_with(R"("prefer": ["b1"])")).apps[0];
  };
  EXPECT_THAT(by_node(at(0)), ElementsAre(0, 0, 0, 16));
  EXPECT_EQ(codes_of(at(0)), Codes{"LOCALITY_DELAY"});
  EXPECT_THAT(by_node(at(500)), ElementsAre(0, 0, 0, 16));
  // The rack fills first. Its containers count as heartbeats, which ends the wait for the other nodes.
  EXPECT_THAT(by_node(at(2000)), ElementsAre(4, 4, 16, 16));
}

TEST(Preferences, ThatMayNotRelaxKeepToTheirPlaces) {
  const Outcome on_node = Scenario().play(forty_with(R"("prefer": ["b1"], "relax_locality": false)"));
  EXPECT_THAT(by_node(on_node.apps[0]), ElementsAre(0, 0, 0, 16));
  EXPECT_EQ(codes_of(on_node.apps[0]), Codes{"PREFERRED_NODES_FULL"});
  EXPECT_THAT(on_node.apps[0].waiting[0].message, HasSubstr("1 usable node"));
  const Outcome in_rack = Scenario()
                              .under(SchedulerKind::kCapsched)
                              .play(forty_with(R"("prefer": ["a0", "/a"], "relax_locality": false)"));
  EXPECT_THAT(by_node(in_rack.apps[0]), ElementsAre(16, 16, 0, 0));
}

TEST(NonExclusiveLabels, LendTheirIdleNodes) {
  Scenario scenario;
  scenario.cluster = R"({"labels": [{"name": "x", "exclusive": false}], "nodes": [
      {"resources": {"memory-mb": 16384, "vcores": 16}},
      {"label": "x", "resources": {"memory-mb": 16384, "vcores": 16}},
      {"label": "y", "resources": {"memory-mb": 16384, "vcores": 16}}]})";
  const Outcome outcome = scenario.play(forty_with(R"("label": "")"));
  EXPECT_THAT(by_node(outcome.apps[0]), ElementsAre(16, 16, 0, 0));
  EXPECT_EQ(outcome.queues[0].usage[1].current[kMemory], 16384);
  EXPECT_THAT(outcome.diagnostics, IsEmpty());
}

TEST(LargeContainers, KeepTheLastRoomOfTheirQueueAndSaySo) {
  const Scenario scenario{{{"root.queues", "a,b"},
                           {"root.a.capacity", "25"},
                           {"root.a.maximum-capacity", "25"},
                           {"root.b.capacity", "75"}}};
  const Outcome outcome = scenario.play(R"(
      {"queue": "a", "master": null, "requests": [{"count": 3, "resources": {"memory-mb": 7168}}]},
      {"queue": "a", "master": null, "requests": [{"resources": {"memory-mb": 1024}}]})");
  const auto& reason = outcome.apps[1].waiting.at(0);
  EXPECT_THAT(
      reason.message,
      testing::HasSubstr("in root.a is ahead of it and needs 7 GiB; the maximum of root.a has 2 GiB left"));
  EXPECT_THAT(reason.key, testing::EndsWith("root.a.maximum-capacity"));
}

TEST(LargeContainers, GetANodeDespiteAStreamOfSmallOnes) {
  Scenario scenario{{{"yarn.scheduler.maximum-allocation-mb", "16384"}}};
  scenario.options.scheduler = SchedulerKind::kCapsched;
  std::string apps = R"({"master": null, "requests": [{"resources": {"memory-mb": 16384}, "after_ms": 1000}]},
                        {"master": null, "requests": [{"count": 32, "resources": {}, "duration_ms": 100}]},
                        {"master": null, "requests": [{"count": 9000, "resources": {}, "duration_ms": 1009}]})";
  scenario.until = 4'000;
  EXPECT_EQ(scenario.play(apps).apps[0].containers, 0);
  scenario.until = 20'000;
  EXPECT_EQ(scenario.play(apps).apps[0].containers, 1);
}

TEST(LargeContainers, GetANodeThoughTheFirstSmallOneOfEachInstantOvertakesNobody) {
  Scenario scenario{
      {{"yarn.scheduler.maximum-allocation-mb", "16384"}, {"root.default.ordering-policy", "fair"}}};
  scenario.options.scheduler = SchedulerKind::kCapsched;
  std::string apps;
  for (const char* duration : {"1009", "1110", "1211", "1312", "1413"}) {
    apps.append(R"({"master": null, "requests": [{"count": 9000, "resources": {}, "duration_ms": )");
    apps.append(duration).append("}]},");
  }
  apps += R"({"master": null, "submit_ms": 1, "requests": [{"resources": {"memory-mb": 16384}}]})";
  scenario.until = 20'000;
  EXPECT_EQ(scenario.play(apps).apps[5].containers, 1);
}

}  // namespace
}  // namespace capsched::sim
