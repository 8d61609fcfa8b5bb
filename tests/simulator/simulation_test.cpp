#include <gmock/gmock.h>

#include <cmath>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// An unmanaged application with one request for containers of 8 GiB, of which the cluster holds 8.
std::string eighths(const std::string& fields) {
  return R"({"master": null, "requests": [{"resources": {"memory-mb": 8192}, )" + fields + "}]}";
}

TEST(Simulation, On33TheFactorLimitsAUserEvenInALeafWithoutAGuarantee) {
  Scenario scenario{{{"root.queues", "a,b"},
                     {"root.a.capacity", "0"},
                     {"root.b.capacity", "100"},
                     {"root.a.user-limit-factor", "2"},
                     {"root.a.maximum-applications", "10"}}};
  const std::string app =
      R"({"queue": "a", "master": null, "requests": [{"resources": {"memory-mb": 1024}, "count": 12}]})";
  EXPECT_EQ(scenario.play(app).apps[0].containers, 12);
  scenario.version = HadoopVersion::k33;
  EXPECT_EQ(scenario.play(app).apps[0].containers, 3);
}

TEST(Simulation, RunsContainersInWavesAndMeasuresThem) {
  // Two fit. They are allocated at 383, 10,860 and 20,860, and the last is released at 30,383.
  const Outcome outcome = one_node().play(eighths(R"("count": 5, "duration_ms": 9000)"));
  EXPECT_EQ(outcome.end, 30'383);
  EXPECT_FALSE(outcome.cut_short);
  EXPECT_EQ(outcome.allocations, 5);
  EXPECT_EQ(outcome.apps[0].finished, 30'383);
  EXPECT_TRUE(outcome.apps[0].waiting.empty());
  const QueueOutcome& root = outcome.queues[0];
  EXPECT_NEAR(static_cast<double>(root.waits.quantile(0.5)), 10'477, 10'477 / 32.0);
  EXPECT_EQ(root.waits.longest(), 20'477);
  EXPECT_EQ(root.usage[0].peak[kMemory], 16384);
  EXPECT_EQ(root.usage[0].average[kMemory], std::llround(8192.0 * (2 * 20'477 + 9'523) / 30'383));
  EXPECT_TRUE(root.usage[0].current.is_zero());
}

TEST(Simulation, StopsAtTheGivenTimeAndSaysWhatIsToCome) {
  const Outcome outcome = Scenario{.until = 7'500}.play(R"({"submit_ms": 8000},
      {"submit_ms": 1000, "requests": [{"resources": {}, "after_ms": 4000}, {"resources": {}, "after_ms": 6000}]})");
  EXPECT_TRUE(outcome.cut_short);
  EXPECT_EQ(outcome.end, 7'500);
  EXPECT_EQ(outcome.apps[0].state, AppState::kUnsubmitted);
  EXPECT_EQ(outcome.apps[0].submitted, 8'000);
  EXPECT_THAT(containers_of(outcome), ElementsAre(0, 2));
  EXPECT_EQ(codes_of(outcome.apps[0]), Codes{"NOT_YET"});
  EXPECT_EQ(outcome.apps[1].waiting.at(0).message, "request 2 is made at 8 s");
}

TEST(Simulation, ALostNodeTakesItsContainersAndItsShareOfTheTotal) {
  for (const SchedulerKind scheduler : kBothSchedulers) {
    const Outcome outcome = Scenario().under(scheduler).play(
        eighths(R"("count": 2, "duration_ms": 100000, "running_on": ["a0", "b0"])"),
        R"({"at_ms": 60000, "node": "/a", "state": "LOST"})");
    EXPECT_EQ(outcome.lost, 1);
    EXPECT_EQ(outcome.allocations, 1);
    EXPECT_EQ(outcome.apps[0].finished, 161'030);
    EXPECT_EQ(outcome.resolution.at(kRootQueue, kNoLabel).min[kMemory], 32768);
    EXPECT_THAT(outcome.diagnostics.at(0).message, HasSubstr("a0 and a1 (LOST)"));
  }
}

TEST(Simulation, ALostAmIsAskedForAgain) {
  const std::string outage = R"({"at_ms": 5000, "node": "/", "state": "UNHEALTHY"})";
  const std::string app = R"({"requests": [{"resources": {}, "duration_ms": 10000}]})";
  const Outcome down = Scenario().play(app, outage);
  EXPECT_EQ(down.end, 5'000);
  EXPECT_EQ(codes_of(down.apps[0]), Codes{"NO_USABLE_NODE"});
  const Outcome back =
      Scenario().play(app, outage + R"(, {"at_ms": 25000, "node": "b1", "state": "RUNNING"})");
  EXPECT_EQ(back.allocations, 4);
  EXPECT_EQ(back.apps[0].finished, 36'030);
  EXPECT_EQ(back.queues[0].waits.longest(), 20'000);
}

TEST(Simulation, ADrainingNodeLeavesTheTotalAsItsContainersEnd) {
  const auto total_at = [](Millis until) {
    return Scenario{.until = until}
        .play(eighths(R"("duration_ms": 5100, "running_on": ["a0"])"),
              R"({"at_ms": 1, "node": "a0", "state": "DECOMMISSIONING"})")
        .resolution.at(kRootQueue, kNoLabel)
        .min[kMemory];
  };
  EXPECT_EQ(total_at(5'859), 49152 + 8192);
  EXPECT_EQ(total_at(5'860), 49152);
}

TEST(Simulation, AGangsFinishedContainersNeedNoReplacement) {
  // Four run until 11,030, and then one node is left for the other two.
  const Outcome outcome =
      Scenario()
          .under(SchedulerKind::kCapsched)
          .play(
              eighths(R"("count": 6, "duration_ms": 10000, "gang": {"min": 4})"),
              R"({"at_ms": 0, "node": "/b", "state": "LOST"}, {"at_ms": 11100, "node": "a1", "state": "LOST"})");
  EXPECT_EQ(outcome.allocations, 6);
  EXPECT_EQ(outcome.apps[0].finished, 22'030);
}

TEST(Simulation, ExtremeRequestsEnd) {
  for (const SchedulerKind scheduler : kBothSchedulers) {
    const Scenario scenario = Scenario().under(scheduler);
    EXPECT_THAT(containers_of(scenario.play(eighths(R"("count": 1000000000)"))), ElementsAre(8));
    EXPECT_EQ(scenario.play(eighths(R"("count": 99, "duration_ms": 0)")).apps[0].state, AppState::kFinished);
    EXPECT_EQ(scenario.play(eighths(R"("count": 0, "after_ms": 7000)")).apps[0].finished, 7'000);
    EXPECT_THAT(
        containers_of(scenario.play(R"({"master": {}, "requests": [{"count": 1e9, "resources": {}}]})")),
        ElementsAre(64));
    EXPECT_TRUE(scenario.play(eighths(R"("count": 99, "duration_ms": 2305843009213693952)")).cut_short);
  }
}

TEST(Simulation, SaysWhichRuleBindsWithItsNumbersAndKey) {
  const auto reason_with = [](const std::string& key, const std::string& value) {
    const Scenario scenario{{{"root.queues", "default,b"},
                             {"root.default.capacity", "25"},
                             {"root.b.capacity", "75"},
                             {key, value}}};
    return scenario.play(eighths(R"("count": 9)")).apps[0].waiting.at(0);
  };
  EXPECT_EQ(reason_with("root.default.user-limit-factor", "1.5").sentence(),
            "request 1 lacks 5 containers: user user holds 32 GiB in root.default and needs 8 GiB more; the "
            "user limit "
            "is 24 GiB (the guarantee of 16 GiB times 1.5, rounded up); "
            "see yarn.scheduler.capacity.root.default.user-limit-factor");
  EXPECT_EQ(reason_with("root.default.maximum-capacity", "25").key,
            "yarn.scheduler.capacity.root.default.maximum-capacity");
  EXPECT_EQ(reason_with("root.default.user-limit-factor", "-1").code, "NODES_FULL");
}

TEST(Simulation, AContainerOfNoDurationHoldsItsRoomUntilItIsReported) {
  Scenario scenario = one_node();
  std::vector<std::pair<Millis, Amount>> of_root;
  scenario.options.on_usage = [&](const UsageChange& change) {
    if (change.queue == "root") of_root.emplace_back(change.at, change.used[kMemory]);
  };
  const Outcome outcome = scenario.play(R"({"master": null,
      "requests": [{"count": 3, "resources": {"memory-mb": 1024}, "duration_ms": 0}]})");
  EXPECT_EQ(outcome.queues[0].usage[0].peak[kMemory], 3072);
  EXPECT_THAT(of_root, ElementsAre(std::pair(383, 3072), std::pair(1'860, 0)));
}

TEST(Simulation, FollowsTheClustersTotalOverTime) {
  Scenario scenario;
  std::vector<std::pair<Millis, Amount>> guarantees;
  scenario.options.on_limits = [&](Millis at, const QueueTree&, const Resolution& resolution) {
    guarantees.emplace_back(at, resolution.at(QueueId{1}, kNoLabel).min[kMemory] / 1024);
  };
  const Outcome outcome =
      scenario.play(R"({"submit_ms": 3500})", R"({"at_ms": 3000, "node": "/b", "state": "LOST"})");
  EXPECT_THAT(guarantees, testing::ElementsAre(std::pair(0, 64), std::pair(3000, 32)));
  EXPECT_EQ(outcome.average_total[kMemory], 56 * 1024);
}

TEST(Simulation, KeepsThePeakOfAQueueThatIsRemovedAndComesBack) {
  const Scenario scenario{
      {{"root.queues", "users"},
       {"root.users.capacity", "1w"},
       {"root.users.auto-queue-creation-v2.enabled", "true"},
       {"yarn.resourcemanager.scheduler.monitor.enable", "true"},
       {"yarn.resourcemanager.scheduler.monitor.policies",
        "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy"}}};
  const Outcome outcome = scenario.play(R"(
      {"queue": "root.users.ann", "requests": [{"count": 7, "resources": {"memory-mb": 1024}, "duration_ms": 1000}]},
      {"queue": "root.users.ann", "submit_ms": 3600000})");
  EXPECT_EQ(outcome.queues.at(2).waits.count(), 1) << "the earlier waits went to the parent with the queue";
  EXPECT_EQ(outcome.queues.at(2).usage[0].peak[kMemory], 8192);
}

}  // namespace
}  // namespace capsched::sim
