#include <gmock/gmock.h>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// `count` copies of an application.
std::string times(int count, const std::string& app) {
  return count == 1 ? app : app + "," + times(count - 1, app);
}

/// An application with these fields whose one container runs for ten seconds.
std::string brief(const std::string& fields) {
  return "{" + fields + R"(, "requests": [{"resources": {}, "duration_ms": 10000}]})";
}

/// In which span of ten seconds each application starts, from 0. Heartbeats add less than three to each.
std::vector<Millis> starts_of(const Outcome& outcome) {
  std::vector<Millis> starts;
  starts.reserve(outcome.apps.size());
  for (const AppOutcome& app : outcome.apps) starts.push_back(app.started ? *app.started / 10'000 : -1);
  return starts;
}

Scenario halves(std::map<std::string, std::string> keys = {}) {
  keys.insert({{"root.queues", "a,b"}, {"root.a.capacity", "50"}, {"root.b.capacity", "50"}});
  return {keys};
}

TEST(Submission, FindsOnlyRunningLeavesByAnUnambiguousName) {
  const Outcome outcome =
      halves({{"root.a.queues", "x"},
              {"root.a.x.capacity", "100"},
              {"root.b.queues", "x,y"},
              {"root.b.x.capacity", "50"},
              {"root.b.y.capacity", "50"},
              {"root.a.state", "STOPPED"}})
          .play(R"({"queue": "y"}, {"queue": "root.b.x"}, {"queue": "x"}, {"queue": "b"}, {},
                                       {"queue": "root.a.x"})");
  EXPECT_THAT(containers_of(outcome), ElementsAre(1, 1, 0, 0, 0, 0));
  EXPECT_THAT(outcome.apps[2].waiting[0].message, HasSubstr("ambiguous"));
  EXPECT_THAT(outcome.apps[3].waiting[0].message, HasSubstr("is a parent"));
  EXPECT_EQ(outcome.apps[4].waiting[0].message, "there is no queue \"default\"");
  EXPECT_EQ(outcome.apps[5].waiting[0].key, "yarn.scheduler.capacity.root.a.state");
  EXPECT_EQ(outcome.apps[5].state, AppState::kRejected);
  EXPECT_THAT(outcome.diagnostics.at(0).message, HasSubstr("would reject 4 applications"));
  EXPECT_THAT(Scenario().play(R"({"queue": "defualt"})").diagnostics.at(0).fix, HasSubstr("default"));
}

TEST(Submission, CountsApplicationsPerUserQueueAndCluster) {
  const Outcome outcome =
      halves({{"maximum-applications", "4"},
              {"root.a.maximum-applications", "3"},
              {"root.a.minimum-user-limit-percent", "70"}})
          .play(times(3, R"({"queue": "a", "user": "u"})") + "," +
                times(2, R"({"queue": "a", "user": "v"})") + "," + times(2, R"({"queue": "b"})"));
  EXPECT_THAT(containers_of(outcome), ElementsAre(1, 1, 0, 1, 0, 1, 0));
  EXPECT_THAT(outcome.apps[2].waiting[0].message, HasSubstr("user u in root.a already has 2"));
  EXPECT_THAT(outcome.apps[4].waiting[0].message, HasSubstr("root.a already has 3"));
  EXPECT_THAT(outcome.apps[6].waiting[0].message, HasSubstr("the cluster already has 4"));
}

TEST(Submission, SpacesAroundAUserMakeNoSecondUser) {
  const Outcome outcome =
      Scenario{{{"user.max-parallel-apps", "1"}}}.play(R"({"user": "u"}, {"user": " u "})");
  EXPECT_THAT(containers_of(outcome), ElementsAre(1, 0));
}

TEST(Submission, ChecksSizesAndLabels) {
  Scenario scenario{
      {{"root.default.maximum-allocation-mb", "4096"}, {"root.default.accessible-node-labels", " "}}};
  scenario.cluster =
      R"({"labels": [{"name": "gpu"}], "nodes": [{"resources": {"memory-mb": 65536, "vcores": 8}}]})";
  const Outcome outcome =
      scenario.play(R"({"master": {"memory-mb": 4097}}, {"master": {"vcores": 5}}, {"label": "gpu"},
    {"requests": [{"resources": {"memory-mb": 5000}}, {"resources": {}, "label": "tpu"}, {"resources": {}, "label": "gpu"},
                  {"resources": {"memory-mb": 1025, "vcores": 4}}]})");
  EXPECT_EQ(outcome.apps[0].waiting[0].key, "yarn.scheduler.capacity.root.default.maximum-allocation-mb");
  EXPECT_EQ(outcome.apps[1].waiting[0].key, "yarn.scheduler.maximum-allocation-vcores");
  EXPECT_EQ(codes_of(outcome.apps[2]), Codes{"NO_LABEL_ACCESS"});
  EXPECT_EQ(codes_of(outcome.apps[3]), (Codes{"MAXIMUM_ALLOCATION", "UNKNOWN_LABEL", "NO_LABEL_ACCESS"}));
  EXPECT_EQ(outcome.queues[0].usage[0].current, (Resources{1024 + 2048, 2}));
}

TEST(Submission, TheQueuesDefaultLabelAppliesUnlessOneIsNamed) {
  Scenario scenario{{{"root.accessible-node-labels.gpu.capacity", "100"},
                     {"root.default.accessible-node-labels.gpu.capacity", "100"},
                     {"root.default.default-node-label-expression", "gpu"}}};
  scenario.cluster = R"({"nodes": [{"resources": {"memory-mb": 8192, "vcores": 8}},
                                   {"label": "gpu", "resources": {"memory-mb": 8192, "vcores": 8}}]})";
  const Outcome outcome =
      scenario.play(R"({"requests": [{"count": 2, "resources": {}}, {"resources": {}, "label": ""}]})");
  EXPECT_EQ(outcome.queues[0].usage[0].current[kMemory], 1024);
  EXPECT_EQ(outcome.queues[0].usage[1].current[kMemory], 3072);
}

TEST(Submission, MaxParallelAppsFreesTheOldestThatCanRun) {
  const Scenario scenario = halves({{"root.a.max-parallel-apps", "1"}, {"user.u.max-parallel-apps", "1"}});
  const std::string apps =
      brief(R"("queue": "a", "user": "u")") + "," + brief(R"("queue": "a", "user": "v")") + "," +
      brief(R"("queue": "a", "user": "u")") + "," + brief(R"("queue": "b", "user": "u")");
  EXPECT_THAT(starts_of(scenario.play(apps)), ElementsAre(0, 1, 2, 1));
  const Outcome early = Scenario{.keys = scenario.keys, .until = 0}.play(apps);
  EXPECT_EQ(early.apps[1].waiting[0].key, "yarn.scheduler.capacity.root.a.max-parallel-apps");
  EXPECT_EQ(early.apps[3].waiting[0].key, "yarn.scheduler.capacity.user.u.max-parallel-apps");
}

TEST(MasterLimits, OneUserGetsAShareOfTheGuaranteeAndTheQueueOfItsReach) {
  const Outcome outcome = halves().play(times(5, R"({"queue": "a", "user": "u"})") + "," +
                                        times(4, R"({"queue": "a", "user": "v"})"));
  EXPECT_THAT(containers_of(outcome), ElementsAre(1, 1, 1, 1, 0, 1, 1, 1, 0));
  EXPECT_EQ(codes_of(outcome.apps[8]), Codes{"MASTER_LIMIT"});
  EXPECT_EQ(outcome.resolution.at(QueueId{1}, kNoLabel).am_limit[kMemory], 7 * 1024);
  const Outcome alone = halves().play(times(5, R"({"queue": "a", "user": "u"})"));
  EXPECT_THAT(alone.apps[4].waiting[0].message, HasSubstr("of user u in root.a hold 4 GiB"));
  EXPECT_EQ(codes_of(alone.apps[4]), Codes{"USER_MASTER_LIMIT"});
}

TEST(MasterLimits, ShrinkWithWhatSiblingsHold) {
  const Outcome outcome =
      halves({{"root.a.user-limit-factor", "10"}})
          .play(
              R"({"queue": "b", "master": null, "requests": [{"count": 24, "resources": {}}]},
         {"queue": "a", "submit_ms": 1000},)" +
              times(5, R"({"queue": "a", "submit_ms": 2000})"));
  EXPECT_THAT(containers_of(outcome), ElementsAre(24, 1, 1, 1, 1, 0, 0));
}

TEST(MasterLimits, OnHadoop33TheSiblingsHoldPartOfTheWholeClusterLabelsIncluded) {
  Scenario scenario = halves({{"root.a.user-limit-factor", "10"}, {"maximum-am-resource-percent", "0.25"}});
  scenario.cluster = R"({"nodes": [{"resources": {"memory-mb": 32768, "vcores": 32}},
                                   {"label": "x", "resources": {"memory-mb": 32768, "vcores": 32}}]})";
  const std::string apps = R"({"queue": "b", "master": null, "requests": [{"count": 8, "resources": {}}]},)" +
                           std::string(R"({"queue": "a", "submit_ms": 1000},)") +
                           times(8, R"({"queue": "a", "submit_ms": 2000})");
  EXPECT_THAT(containers_of(scenario.play(apps)), ElementsAre(8, 1, 1, 1, 1, 1, 1, 0, 0, 0));
  scenario.version = HadoopVersion::k33;
  EXPECT_THAT(containers_of(scenario.play(apps)), ElementsAre(8, 1, 1, 1, 1, 1, 1, 1, 1, 0));
}

TEST(MasterLimits, TheFirstAlwaysStartsAndTheRestFollowByPriority) {
  const Scenario scenario{
      {{"maximum-am-resource-percent", "0"}, {"yarn.cluster.max-application-priority", "5"}}};
  const Outcome outcome = scenario.play(brief(R"("priority": 0)") + "," + brief(R"("priority": 1)") + "," +
                                        brief(R"("priority": 5)") + "," + brief(R"("priority": 9)"));
  EXPECT_THAT(starts_of(outcome), ElementsAre(0, 3, 1, 2));
}

TEST(MasterLimits, GrowWithTheCluster) {
  const Outcome outcome = Scenario().play(times(7, R"({"submit_ms": 1})"), R"(
      {"at_ms": 0, "node": "/b", "state": "LOST"}, {"at_ms": 10000, "node": "/b", "state": "RUNNING"})");
  EXPECT_THAT(starts_of(outcome), ElementsAre(0, 0, 0, 0, 1, 1, 1));
}

}  // namespace
}  // namespace capsched::sim
