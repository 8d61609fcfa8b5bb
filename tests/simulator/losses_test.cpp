// What an application does when its containers, or its AM, are taken away.
#include <gmock/gmock.h>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

/// The node is lost at that time, and back at once.
std::string restart_at(Millis at, const std::string& node = "n") {
  const std::string event =
      R"({"at_ms": )" + std::to_string(at) + R"(, "node": ")" + node + R"(", "state": )";
  return event + R"("LOST"}, )" + event + R"("RUNNING"})";
}

constexpr const char* kUnmanagedTask =
    R"({"master": null, "requests": [{"resources": {}, "duration_ms": 10000}]})";

TEST(LostContainer, IsAskedForAgainAtTheNextHeartbeatAndRunsInFull) {
  const AppOutcome app = one_node().play(kUnmanagedTask, restart_at(5'000)).apps[0];
  EXPECT_EQ(app.finished, 16'383);
  EXPECT_THAT(app.losses, ElementsAre(FieldsAre(5'000, false, false, 1, 5'000 - 1'383)));
}

TEST(LostContainer, ThatTheAmHasNotFetchedCostsNothing) {
  const Outcome outcome = one_node().play(kUnmanagedTask, restart_at(1'383));
  EXPECT_EQ(outcome.allocations, 2);
  EXPECT_EQ(outcome.apps[0].finished, 11'383);
  EXPECT_THAT(outcome.apps[0].losses, IsEmpty());
}

TEST(LostContainer, WhoseTaskHasEndedUnreportedIsDone) {
  const Outcome outcome = one_node().play(
      R"({"master": null, "requests": [{"resources": {}, "duration_ms": 10100}]})", restart_at(11'500));
  EXPECT_EQ(outcome.lost, 1);
  EXPECT_EQ(outcome.allocations, 1);
  EXPECT_EQ(outcome.apps[0].finished, 12'383);
}

TEST(LostContainer, KeepsTheLengthOfItsTask) {
  const Outcome outcome = one_node().play(
      R"({"master": null, "requests": [{"count": 2, "resources": {}, "duration_ms": [1000, 10000]}]})",
      restart_at(5'000));
  EXPECT_EQ(outcome.apps[0].finished, 16'383);
}

TEST(LostExecutor, RunsOnlyItsCurrentTaskAgain) {
  const AppOutcome app =
      one_node()
          .play(R"({"master": null, "requests": [{"tasks": 5, "resources": {}, "duration_ms": 10000}]})",
                restart_at(35'000))
          .apps[0];
  EXPECT_EQ(app.finished, 36'383 + 20'000);
  EXPECT_THAT(app.losses, ElementsAre(FieldsAre(35'000, false, false, 1, 35'000 - 31'383)));
}

constexpr const char* kTwoStages = R"({"requests": [{"resources": {}, "duration_ms": 10000},
                                                    {"resources": {}, "duration_ms": 10000, "after": [0]}]})";

TEST(LostAm, StartsANewAttemptThatKeepsFinishedTasks) {
  const Outcome outcome = one_node().play(kTwoStages, restart_at(15'000));
  EXPECT_THAT(outcome.apps[0].requests,
              ElementsAre(FieldsAre(383, 1'383, 11'383), FieldsAre(11'383, 12'383, 26'383)));
  EXPECT_EQ(outcome.allocations, 5);
}

TEST(LostAm, TakesItsContainersOnOtherNodesWithIt) {
  for (const SchedulerKind scheduler : kBothSchedulers) {
    Scenario scenario = Scenario{.until = 10'000}.under(scheduler);
    scenario.cluster = R"({"nodes": [{"name": "a0", "resources": {"memory-mb": 16384, "vcores": 16}},
                                     {"name": "b", "count": 2, "resources": {"memory-mb": 1024, "vcores": 1}}]})";
    const Outcome outcome = scenario.play(
        R"({"master": {"memory-mb": 2048}, "requests": [{"count": 2, "resources": {}, "running_on": ["b0", "b1"]}]})",
        R"({"at_ms": 5000, "node": "a0", "state": "LOST"})");
    EXPECT_EQ(outcome.lost, 3);
    EXPECT_EQ(outcome.apps[0].containers, 0);
    EXPECT_EQ(outcome.queues[0].waiting, 1) << "only the new AM is asked for";
  }
}

TEST(LostAm, WaitsForActivationAgain) {
  Scenario scenario = one_node();
  scenario.keys["maximum-am-resource-percent"] = "0";
  const Outcome outcome = scenario.play(std::string(kTwoStages) + "," + kTwoStages, restart_at(15'000));
  EXPECT_EQ(outcome.apps[1].am_started, 15'493);
  EXPECT_GT(outcome.apps[0].finished, outcome.apps[1].finished);
}

TEST(LostAm, CountsTowardsNoLimitButFailsAnApplicationWithOneAttempt) {
  Scenario scenario = one_node();
  const std::string thrice = restart_at(2'000) + "," + restart_at(4'000) + "," + restart_at(6'000);
  EXPECT_EQ(scenario.play(kTwoStages, thrice).apps[0].state, AppState::kFinished);
  scenario.keys["yarn.resourcemanager.am.max-attempts"] = "1";
  scenario.in_site = true;
  const Outcome failed = scenario.play(kTwoStages, thrice);
  EXPECT_EQ(failed.apps[0].state, AppState::kFailed);
  EXPECT_EQ(failed.apps[0].finished, 2'000);
  EXPECT_EQ(codes_of(failed.apps[0]), Codes{"AM_LOST"});
  EXPECT_TRUE(failed.queues[0].usage[0].current.is_zero());
}

TEST(LostAm, OfAFinishedApplicationOnlyFreesItsPlace) {
  const Outcome outcome = one_node().play(kTwoStages, restart_at(22'500));
  EXPECT_EQ(outcome.apps[0].finished, 22'383);
  EXPECT_EQ(outcome.allocations, 3);
  EXPECT_EQ(outcome.end, 22'500);
}

}  // namespace
}  // namespace capsched::sim
