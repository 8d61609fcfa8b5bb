#include "analysis/diff/rollout.hpp"

#include <gmock/gmock.h>

#include "tests/analysis/diff/comparison.hpp"

namespace capsched::test {
namespace {

using diff::Action;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

const Keys kWithoutB{{"root.queues", "a"}, {"root.a.capacity", "100"}};

diff::Rollout rollout(const Keys& running, const Keys& next, const Keys& site = {}) {
  return diff::plan_rollout(start(running, site).tree, configure(next, site), {{"", kHundredGiB}});
}

std::vector<Action> actions_of(const diff::Rollout& plan) {
  std::vector<Action> actions;
  actions.reserve(plan.steps.size());
  for (const diff::Step& step : plan.steps) actions.push_back(step.action);
  return actions;
}

TEST(Rollout, APlainRefreshNeedsNoSteps) {
  const diff::Rollout plan = rollout(kSixtyForty, with(kSixtyForty, {{"root.b.maximum-capacity", "50"}}));
  EXPECT_THAT(plan.diagnostics, IsEmpty());
  EXPECT_THAT(plan.steps, IsEmpty());
  EXPECT_TRUE(plan.outcome);
}

TEST(Rollout, ARunningQueueIsStoppedAndDrainedBeforeItGoes) {
  const diff::Rollout plan = rollout(kSixtyForty, kWithoutB);
  EXPECT_THAT(summaries(plan.diagnostics, Severity::kError), ElementsAre("QUEUE_NOT_STOPPED root.b"));
  ASSERT_THAT(actions_of(plan),
              ElementsAre(Action::kStop, Action::kDrain, Action::kRefresh, Action::kRestartStandby));
  EXPECT_THAT(plan.steps[0].settings, ElementsAre(Pair("yarn.scheduler.capacity.root.b.state", "STOPPED")));
  EXPECT_THAT(plan.steps[1].queues, ElementsAre("root.b"));
  EXPECT_FALSE(plan.outcome.value().find("root.b"));
}

TEST(Rollout, AStoppedQueueOnlyHasToDrain) {
  const diff::Rollout plan = rollout(with(kSixtyForty, {{"root.b.state", "STOPPED"}}), kWithoutB);
  EXPECT_FALSE(has_errors(plan.diagnostics));
  EXPECT_TRUE(plan.once_drained);
  EXPECT_THAT(actions_of(plan), ElementsAre(Action::kDrain, Action::kRefresh, Action::kRestartStandby));
}

TEST(Rollout, AChildThatSaysRunningIsStoppedWithItsParent) {
  const Keys nested = with(kSixtyForty, {{"root.b.queues", "x,y"},
                                         {"root.b.x.capacity", "50"},
                                         {"root.b.y.capacity", "50"},
                                         {"root.b.y.state", "RUNNING"}});
  EXPECT_THAT(rollout(nested, kWithoutB).steps.at(0).settings,
              ElementsAre(Pair("yarn.scheduler.capacity.root.b.state", "STOPPED"),
                          Pair("yarn.scheduler.capacity.root.b.y.state", "STOPPED")));
}

TEST(Rollout, AMutableStoreNeedsNoRestartOfTheStandby) {
  const diff::Rollout plan =
      rollout(kSixtyForty, kWithoutB, {{"yarn.scheduler.configuration.store.class", "zk"}});
  EXPECT_TRUE(plan.mutable_store);
  EXPECT_THAT(actions_of(plan), ElementsAre(Action::kStop, Action::kDrain, Action::kRefresh));
}

TEST(Rollout, OnlyARestartLowersTheMaximumAllocation) {
  const diff::Rollout plan =
      rollout(kSixtyForty, with(kSixtyForty, {{"root.b.maximum-allocation-mb", "4096"}}));
  EXPECT_THAT(summaries(plan.diagnostics, Severity::kError), ElementsAre("ALLOCATION_LOWERED root.b"));
  EXPECT_THAT(actions_of(plan), ElementsAre(Action::kRestart));
  EXPECT_TRUE(plan.restarts);
}

TEST(Rollout, ARefreshKeepsTheResourceCalculatorUntilARestart) {
  const diff::Rollout plan = rollout(kSixtyForty, with(kSixtyForty, {kDominant}));
  EXPECT_THAT(actions_of(plan), ElementsAre(Action::kRefresh, Action::kRestart));
  EXPECT_EQ(plan.outcome.value().settings.calculator.kind(), Calculator::kMemoryOnly);
}

TEST(Rollout, NoStepsLeadToFilesWithAnError) {
  const diff::Rollout plan = rollout(kSixtyForty, with(kSixtyForty, {{"root.b.capacity", "30"}}));
  EXPECT_THAT(summaries(plan.diagnostics, Severity::kError), ElementsAre("CAPACITY_SUM root"));
  EXPECT_THAT(plan.steps, IsEmpty());
  EXPECT_FALSE(plan.outcome);
}

}  // namespace
}  // namespace capsched::test
