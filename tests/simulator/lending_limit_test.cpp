// Lending limits in a run. Every container is of 1 GiB, and a partition has 100 GiB.
#include "engine/lending_limit.hpp"

#include <gmock/gmock.h>

#include "tests/simulator/scenario.hpp"
#include "tests/support/trees.hpp"

namespace capsched::sim::lending {
namespace {

using testing::ElementsAre;

constexpr const char* kLimitOfA = "capsched.root.a.lending-limit";

/// Queue a has 40% and b 60%, unless `keys` say otherwise.
Scenario forty_sixty(std::map<std::string, std::string> keys) {
  keys.insert({{"root.queues", "a,b"},
               {"root.a.capacity", "40"},
               {"root.b.capacity", "60"},
               {"root.b.user-limit-factor", "-1"}});
  return Scenario{keys, R"({"nodes": [
      {"name": "x", "count": 5, "rack": "/x", "resources": {"memory-mb": 10240, "vcores": 100}},
      {"name": "y", "count": 5, "rack": "/y", "resources": {"memory-mb": 10240, "vcores": 100}}]})"}
      .under(SchedulerKind::kCapsched);
}

/// An unmanaged application whose containers never end.
std::string asking(const std::string& queue, int count, Millis at = 0, const std::string& label = "") {
  return R"({"master": null, "queue": ")" + queue + R"(", "submit_ms": )" + std::to_string(at) +
         R"(, "requests": [{"resources": {}, "count": )" + std::to_string(count) +
         (label.empty() ? "" : R"(, "label": ")" + label + '"') + "}]}";
}

void expect_held_by(const AppOutcome& app, const std::string& key) {
  ASSERT_EQ(codes_of(app), Codes{"LENDING_LIMIT"});
  EXPECT_EQ(app.waiting[0].key, key);
}

TEST(SimulatedLendingLimit, KeepsTheGuaranteeOfAnIdleQueueFree) {
  const Outcome outcome = forty_sixty({{kLimitOfA, "0"}}).play(asking("b", 100));
  EXPECT_THAT(containers_of(outcome), ElementsAre(60));
  expect_held_by(outcome.apps[0], lending_limit_key("root.a", ""));
}

TEST(SimulatedLendingLimit, LetsUrgentWorkStartWithNoKill) {
  const std::string apps = asking("b", 100) + "," + asking("a", 40, 60'000);
  Scenario scenario = forty_sixty({{"yarn.resourcemanager.scheduler.monitor.enable", "true"}});
  EXPECT_GT(scenario.play(apps).preemptions, 0);
  scenario.keys[kLimitOfA] = "0";
  const Outcome outcome = scenario.play(apps);
  EXPECT_THAT(containers_of(outcome), ElementsAre(60, 40));
  EXPECT_EQ(outcome.preemptions, 0);
  EXPECT_THAT(outcome.apps[1].started, testing::Optional(within_heartbeats(60'000, 2)));
}

TEST(SimulatedLendingLimit, LendsUpToAPercentageOrAnAmount) {
  EXPECT_THAT(containers_of(forty_sixty({{kLimitOfA, "50%"}}).play(asking("b", 100))), ElementsAre(80));
  EXPECT_THAT(containers_of(forty_sixty({{kLimitOfA, "[memory=5Gi]"}}).play(asking("b", 100))),
              ElementsAre(65));
}

TEST(SimulatedLendingLimit, HoldsOnlyOnItsLabel) {
  const std::string key = lending_limit_key("root.a", "gpu");
  Scenario scenario = forty_sixty({{"root.accessible-node-labels.gpu.capacity", "100"},
                                   {"root.a.accessible-node-labels", "gpu"},
                                   {"root.a.accessible-node-labels.gpu.capacity", "25"},
                                   {"root.b.accessible-node-labels", "gpu"},
                                   {"root.b.accessible-node-labels.gpu.capacity", "75"},
                                   {key, "0"}});
  scenario.cluster = R"({"labels": [{"name": "gpu", "exclusive": true}], "nodes": [
      {"name": "x", "count": 10, "resources": {"memory-mb": 10240, "vcores": 100}},
      {"name": "y", "count": 10, "label": "gpu", "resources": {"memory-mb": 10240, "vcores": 100}}]})";
  const Outcome outcome = scenario.play(asking("b", 100, 0, "gpu") + "," + asking("b", 100));
  EXPECT_THAT(containers_of(outcome), ElementsAre(75, 100));
  expect_held_by(outcome.apps[0], key);
}

TEST(SimulatedLendingLimit, OfAParentLetsItsChildrenShare) {
  const Outcome outcome = forty_sixty({{"root.a.queues", "p,q"},
                                       {"root.a.p.capacity", "50"},
                                       {"root.a.p.user-limit-factor", "-1"},
                                       {"root.a.q.capacity", "50"},
                                       {kLimitOfA, "0"}})
                              .play(asking("b", 100) + "," + asking("p", 100, 60'000));
  EXPECT_THAT(containers_of(outcome), ElementsAre(60, 40));
}

TEST(SimulatedLendingLimit, OfALeafHoldsUnderAnIdleParent) {
  const std::string key = lending_limit_key("root.a.q", "");
  const Outcome outcome =
      forty_sixty(
          {{"root.a.queues", "p,q"}, {"root.a.p.capacity", "50"}, {"root.a.q.capacity", "50"}, {key, "0"}})
          .play(asking("b", 100));
  EXPECT_THAT(containers_of(outcome), ElementsAre(80));
  expect_held_by(outcome.apps[0], key);
}

TEST(SimulatedLendingLimit, FollowsTheNodes) {
  const Scenario scenario = forty_sixty({{kLimitOfA, "0"}});
  const std::string loss = R"({"at_ms": 0, "node": "/y", "state": "LOST"})";
  const std::string back = R"(, {"at_ms": 60000, "node": "/y", "state": "RUNNING"})";
  EXPECT_THAT(containers_of(scenario.play(asking("b", 100, 5'000), loss)), ElementsAre(30));
  EXPECT_THAT(containers_of(scenario.play(asking("b", 100, 5'000), loss + back)), ElementsAre(60));
}

TEST(SimulatedLendingLimit, FollowsAReload) {
  const test::ScratchFolder folder;
  const test::Keys next{{"yarn.scheduler.capacity.root.queues", "a,b"},
                        {"yarn.scheduler.capacity.root.a.capacity", "40"},
                        {"yarn.scheduler.capacity.root.b.capacity", "60"},
                        {"yarn.scheduler.capacity.root.b.user-limit-factor", "-1"}};
  const auto reload_of = [&](const test::Keys& own) {
    return R"({"at_ms": 30000, "reload": ")" +
           folder.write("capacity-scheduler.xml", test::site_xml(test::with(next, own))) + "\"}";
  };
  const Scenario limited = forty_sixty({{kLimitOfA, "0"}});
  EXPECT_THAT(containers_of(limited.play(asking("b", 100), reload_of({{kLimitOfA, "25"}}))), ElementsAre(70));
  EXPECT_THAT(containers_of(limited.play(asking("b", 100), reload_of({}))), ElementsAre(100));
  EXPECT_THAT(containers_of(forty_sixty({}).play(asking("b", 100, 60'000), reload_of({{kLimitOfA, "0"}}))),
              ElementsAre(60));
}

TEST(SimulatedLendingLimit, HoldsForAnAutoCreatedQueueThatHasGoneIdle) {
  const Scenario scenario = forty_sixty({{"root.queues", "users"},
                                         {"root.users.capacity", "1w"},
                                         {"root.users.auto-queue-creation-v2.enabled", "true"},
                                         {lending_limit_key("root.users.ann", ""), "0"}});
  const std::string brief =
      R"({"queue": "root.users.ann", "master": null, "requests": [{"resources": {}, "duration_ms": 1000}]},)";
  // The second queue halves the guarantee of the first.
  EXPECT_THAT(containers_of(scenario.play(brief + asking("root.users.bob", 100, 60'000))),
              ElementsAre(0, 50));
}

TEST(SimulatedLendingLimit, IsIgnoredByStockHadoopWithAWarning) {
  const Outcome outcome = forty_sixty({{kLimitOfA, "0"}}).under(SchedulerKind::kStock).play(asking("b", 100));
  EXPECT_THAT(containers_of(outcome), ElementsAre(100));
  EXPECT_THAT(outcome.diagnostics.at(0).message,
              testing::HasSubstr("lending limits, which stock Hadoop does not know"));
}

}  // namespace
}  // namespace capsched::sim::lending
