// When nodes and AMs tell, and hear of, containers.
#include "simulator/host/heartbeats.hpp"

#include <gmock/gmock.h>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

constexpr const char* kTenSecondTask = R"({"requests": [{"resources": {}, "duration_ms": 10000}]})";

TEST(Phases, AreTheNumbersOfJavasRandom) {
  Phases phases(1);
  std::vector<Millis> drawn;
  for (const Millis interval : {1000, 1000, 3000, 1024, 1}) drawn.push_back(phases.draw(0, interval).phase);
  EXPECT_THAT(drawn, ElementsAre(796, 673, 2088, 477, 0));
}

TEST(Heartbeats, PaceEachStepOfAJobUnderStock) {
  const Outcome outcome = one_node(SchedulerKind::kStock).play(kTenSecondTask);
  EXPECT_EQ(outcome.apps[0].am_started, 1'383);
  EXPECT_THAT(outcome.apps[0].requests, ElementsAre(FieldsAre(1'383, 2'383, 12'383)));
  EXPECT_EQ(outcome.apps[0].finished, 12'383);
  EXPECT_EQ(outcome.end, 12'860);
}

TEST(Heartbeats, PaceTheAmAndTheNodeUnderCapschedToo) {
  const Outcome outcome = one_node().play(kTenSecondTask);
  EXPECT_EQ(outcome.apps[0].am_started, 383);
  EXPECT_THAT(outcome.apps[0].requests, ElementsAre(FieldsAre(383, 1'383, 11'383)));
  EXPECT_EQ(outcome.apps[0].finished, 11'383);
  EXPECT_EQ(outcome.end, 11'860);
}

TEST(Heartbeats, MoveWithTheSeed) {
  Scenario scenario = one_node();
  scenario.options.seed = 1;
  EXPECT_EQ(scenario.play(kTenSecondTask).apps[0].finished, 11'673);
}

TEST(Heartbeats, OfANodeFreeTheRoomOfExitedContainers) {
  Scenario scenario = one_node();
  const std::string two_waves =
      R"({"master": null, "requests": [{"count": 4, "resources": {"memory-mb": 8192}, "duration_ms": 1500}]})";
  // The first two run from 1,383 to 2,883, and miss the node's heartbeat at 2,860.
  EXPECT_EQ(scenario.play(two_waves).apps[0].requests[0].finished, 4'383 + 1'500);
  scenario.keys["yarn.resourcemanager.nodemanagers.heartbeat-interval-ms"] = "10000";
  const Millis report = Phases(0).draw(0, 10'000).from(2'883);
  EXPECT_EQ(scenario.play(two_waves).apps[0].requests[0].finished,
            (Heartbeats{1'000, 383}.from(report) + 1'500));
}

TEST(Heartbeats, OfASilentNodeWaitUntilItIsBack) {
  Scenario scenario = one_node();
  const std::string silence = R"({"at_ms": 5000, "node": "n", "state": "SILENT"})";
  const Outcome silent = scenario.play(kTenSecondTask, silence);
  EXPECT_EQ(silent.apps[0].finished, 11'383);
  EXPECT_EQ(silent.queues[0].usage[0].current[kMemory], 2048);
  const Outcome back =
      scenario.play(kTenSecondTask, silence + R"(, {"at_ms": 60000, "node": "n", "state": "RUNNING"})");
  EXPECT_EQ(back.end, 60'860);
  EXPECT_TRUE(back.queues[0].usage[0].current.is_zero());
}

TEST(Heartbeats, AFinishedApplicationKeepsItsPlaceUntilItsAmsNodeHasHadOne) {
  const std::string apps = std::string(kTenSecondTask) + "," + kTenSecondTask;
  const auto second_starts = [&](SchedulerKind scheduler) {
    Scenario scenario = one_node(scheduler);
    scenario.keys["root.default.max-parallel-apps"] = "1";
    return scenario.play(apps).apps[1].am_started;
  };
  EXPECT_EQ(second_starts(SchedulerKind::kCapsched), 12'493);
  // The heartbeat at 12,860 has offered the node before the first application is removed.
  EXPECT_EQ(second_starts(SchedulerKind::kStock), 14'493);
}

TEST(Heartbeats, AnApplicationThatOnlyWaitsForOneSaysSo) {
  Scenario scenario = one_node();
  for (const Millis until : {382, 1'382}) {
    scenario.until = until;
    EXPECT_EQ(codes_of(scenario.play(kTenSecondTask).apps[0]), Codes{"HEARTBEATS"}) << until;
  }
  scenario.until = 1'383;
  EXPECT_EQ(codes_of(scenario.play(kTenSecondTask).apps[0]), Codes{});
}

TEST(Heartbeats, OfEndlessApplicationsComeTogether) {
  const std::string endless = R"({"requests": [{"resources": {}, "after_ms": 5000}]})";
  const std::string two = endless + "," + endless;
  for (const SchedulerKind scheduler : kBothSchedulers) {
    for (const AppOutcome& app : Scenario().under(scheduler).play(two).apps)
      EXPECT_EQ(app.requests[0].made, 6'000);
  }
}

TEST(Heartbeats, ThatAreIdleAreNotPlayed) {
  const std::string thousand_years = R"({"requests": [{"resources": {}, "duration_ms": 31536000000000}]})";
  EXPECT_EQ(one_node(SchedulerKind::kStock).play(thousand_years).apps[0].finished, 31'536'000'002'383);
  EXPECT_EQ(one_node().play(thousand_years).apps[0].finished, 31'536'000'001'383);
}

TEST(Linger, KeepsTheAmAfterItsRequestsOrWithoutAny) {
  EXPECT_EQ(one_node()
                .play(R"({"linger_ms": 2500, "requests": [{"resources": {}, "duration_ms": 10000}]})")
                .apps[0]
                .finished,
            14'383);
  EXPECT_EQ(one_node().play(R"({"linger_ms": 2500})").apps[0].finished, 4'000);
  EXPECT_EQ(one_node().play("{}").apps[0].finished, std::nullopt);
}

}  // namespace
}  // namespace capsched::sim
