#include <gmock/gmock.h>

#include "tests/input_errors.hpp"
#include "tests/simulator/scenario.hpp"
#include "tests/support/trees.hpp"

namespace capsched::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// An unmanaged application with these fields that wants 100 GiB for ever.
std::string hungry(const std::string& fields) {
  return "{" + fields + R"(, "master": null, "requests": [{"count": 100, "resources": {}}]})";
}

/// Plays `apps` under `before`, with a reload of `after` at 5 s.
Outcome play_with_reload(const test::Keys& before, const test::Keys& after, const std::string& apps) {
  const test::ScratchFolder folder;
  const std::string file = folder.write("capacity-scheduler.xml", test::scheduler_xml(after));
  return Scenario{{before.begin(), before.end()}}.play(apps, R"({"at_ms": 5000, "reload": ")" + file + "\"}");
}

const test::Keys kTwoLeaves{{"root.queues", "a,b"}, {"root.a.capacity", "25"}, {"root.b.capacity", "75"}};
const test::Keys kOnDemand{{"root.queues", "users"},
                           {"root.users.capacity", "1w"},
                           {"root.users.auto-queue-creation-v2.enabled", "true"},
                           {"root.users.auto-queue-creation-v2.leaf-template.maximum-capacity", "50"},
                           {"queue-mappings", "u:%user:root.users.%user"}};

TEST(Placement, RulesCreateQueuesThatShareTheirParent) {
  const Outcome outcome = Scenario{{kOnDemand.begin(), kOnDemand.end()}}.play(
      hungry(R"("user": "u")") + "," + hungry(R"("user": "v")") + "," + hungry(R"("user": "w")") + "," +
      hungry(R"("user": "x")"));
  EXPECT_EQ(outcome.apps[1].queue, "root.users.v");
  EXPECT_THAT(containers_of(outcome), ElementsAre(16, 16, 16, 16));
  EXPECT_EQ(outcome.changed_tree->queues.size(), outcome.queues.size());
  EXPECT_THAT(outcome.diagnostics, IsEmpty());
}

Scenario monitored(const test::Keys& keys, const std::string& policy) {
  Scenario scenario{{keys.begin(), keys.end()}};
  scenario.keys.insert({{"yarn.resourcemanager.scheduler.monitor.enable", "true"},
                        {"yarn.resourcemanager.scheduler.monitor.policies", "org.apache." + policy}});
  return scenario;
}

const std::string kOneSecondJob =
    R"({"user": "u", "master": null, "requests": [{"resources": {}, "duration_ms": 1000}]},)";

TEST(IdleQueues, AreRemovedInTheSecondRoundAndTheirParentsTwoRoundsLater) {
  Scenario scenario = monitored(test::with(kOnDemand, {{"queue-mappings", "u:%user:root.users.%user.jobs"}}),
                                "AutoCreatedQueueDeletionPolicy");
  const auto paths_at = [&](Millis until) {
    scenario.until = until;
    const Outcome outcome = scenario.play(kOneSecondJob + hungry(R"("user": "v")"));
    EXPECT_EQ(outcome.apps[0].queue, "root.users.u.jobs");
    EXPECT_EQ(outcome.apps[1].queue, "root.users.v.jobs");
    EXPECT_EQ(outcome.changed_tree->find("root.users.v.jobs"), QueueId(outcome.queues.size() - 1));
    return outcome.queues.size();
  };
  EXPECT_EQ(paths_at(599'999), 6U);
  EXPECT_EQ(paths_at(600'000), 5U);
  EXPECT_EQ(paths_at(1'200'000), 4U);
  scenario.keys["root.users.u.jobs.auto-queue-creation-v2.queue-auto-removal.enable"] = "false";
  EXPECT_EQ(paths_at(1'200'000), 6U);
}

TEST(IdleQueues, StayWithoutTheirMonitorAndKeepNoRunGoing) {
  const std::string apps = kOneSecondJob + hungry(R"("user": "v")");
  EXPECT_EQ(monitored(kOnDemand, "Other").play(apps).queues.size(), 4U);
  Scenario scenario = monitored(kOnDemand, "AutoCreatedQueueDeletionPolicy");
  EXPECT_THAT(scenario.play(kOneSecondJob + R"({"queue": "none"})").end, within_heartbeats(1000, 2));
  scenario.keys["auto-queue-creation-v2.queue-expiration-time"] = "0";
  EXPECT_THROW(std::ignore = scenario.play(apps), InputError);
}

TEST(IdleQueues, PassTheirGuaranteeToTheOldestThatLacksOne) {
  const test::Keys managed{{"root.queues", "users"},
                           {"root.users.capacity", "100"},
                           {"root.users.auto-create-child-queue.enabled", "true"},
                           {"root.users.leaf-queue-template.capacity", "60"},
                           {"queue-mappings", "u:%user:root.users.%user"}};
  const auto guarantees_under = [&](const std::string& policy) {
    const Outcome outcome =
        monitored(managed, policy).play(kOneSecondJob + R"({"user": "v"}, {"user": "w"})");
    std::vector<Amount> memory;
    for (const QueueId leaf : (*outcome.changed_tree)[QueueId{1}].children)
      memory.push_back(outcome.resolution.at(leaf, kNoLabel).min[kMemory]);
    return std::pair(outcome.end, memory);
  };
  // The first application ends at 2,030 ms, and the monitor runs every 1,500.
  EXPECT_THAT(guarantees_under("Other"), testing::Pair(2030, ElementsAre(39321, 0, 0)));
  EXPECT_THAT(guarantees_under("QueueManagementDynamicEditPolicy"),
              testing::Pair(3000, ElementsAre(0, 39321, 0)));
}

TEST(Placement, AccessControlListsRefuse) {
  const QueueTree tree = test::start(test::with(kTwoLeaves, {{"root.acl_submit_applications", " "},
                                                             {"root.acl_administer_queue", " "},
                                                             {"root.a.acl_submit_applications", " ml"}}),
                                     {{"yarn.acl.enable", "true"}})
                             .tree;
  const Outcome outcome =
      Scenario().play_on(tree, R"({"queue": "a", "groups": ["ml"]}, {"queue": "a", "groups": ["web"]})");
  EXPECT_THAT(containers_of(outcome), ElementsAre(1, 0));
  EXPECT_EQ(codes_of(outcome.apps[1]), Codes{"ACCESS_DENIED"});
}

TEST(Reload, RunningWorkFollowsItsQueueToNewLimitsAndIds) {
  const Outcome outcome = play_with_reload(
      test::with(kTwoLeaves, {{"root.a.maximum-capacity", "25"}}),
      {{"root.queues", "new,b,a"},
       {"root.new.capacity", "25"},
       {"root.b.capacity", "25"},
       {"root.a.capacity", "50"},
       {"root.a.maximum-capacity", "50"}},
      hungry(R"("queue": "a")") + R"(, {"queue": "new"}, {"queue": "new", "submit_ms": 5000})");
  EXPECT_THAT(containers_of(outcome), ElementsAre(32, 0, 1));
  const QueueOutcome& a = outcome.queues[index_of(outcome.changed_tree->by_path.at("root.a"))];
  EXPECT_EQ(a.usage[0].current[kMemory], 32 * 1024);
  EXPECT_EQ(a.waits.count(), 32);
}

TEST(Reload, AWeightThatBecomesZeroOrAPercentageLeavesItsOldShareBehind) {
  const test::Keys weights{{"root.queues", "a,b"},
                           {"root.a.capacity", "1w"},
                           {"root.b.capacity", "3w"},
                           {"root.a.user-limit-factor", "1"}};
  const std::string late =
      R"({"queue": "a", "requests": [{"count": 100, "resources": {}, "after_ms": 6000}]})";
  for (const test::Keys& change : {test::Keys{{"root.a.capacity", "0w"}},
                                   test::Keys{{"root.a.capacity", "10"}, {"root.b.capacity", "90"}}}) {
    const Outcome outcome = play_with_reload(weights, test::with(weights, change), late);
    EXPECT_THAT(containers_of(outcome), ElementsAre(17)) << "a quarter of 64, and one more";
    EXPECT_EQ(outcome.diagnostics.at(0).code, "STALE_AFTER_REFRESH");
  }
}

TEST(Reload, ARefusedOneChangesNothing) {
  const Outcome outcome =
      play_with_reload(kTwoLeaves, test::with(kTwoLeaves, {{"root.a.capacity", "50"}}), R"({"queue": "a"})");
  EXPECT_EQ(outcome.changed_tree, nullptr);
  EXPECT_EQ(outcome.diagnostics.at(0).code, "RELOAD_REFUSED");
}

TEST(Reload, RemovesAQueueOnlyOnceItIsEmpty) {
  const test::Keys after{{"root.queues", "b"}, {"root.b.capacity", "100"}, {"root.a.state", "STOPPED"}};
  const Outcome busy = play_with_reload(kTwoLeaves, after, R"({"queue": "a"})");
  EXPECT_THAT(busy.diagnostics.at(0).message, HasSubstr("root.a still has applications"));
  const Outcome drained = play_with_reload(
      kTwoLeaves, after, R"({"queue": "a", "requests": [{"resources": {}, "duration_ms": 1}]})");
  EXPECT_THAT(drained.diagnostics, IsEmpty());
  EXPECT_EQ(drained.apps[0].queue, "root.a");
  EXPECT_EQ(drained.queues.size(), 2);
  EXPECT_EQ(drained.queues[0].waits.count(), 2);
}

TEST(Reload, KeepsCreatedQueuesAndAppliesTheNewTemplate) {
  const Outcome outcome = play_with_reload(
      kOnDemand,
      test::with(kOnDemand, {{"root.users.auto-queue-creation-v2.leaf-template.maximum-capacity", "75"}}),
      hungry(R"("user": "u")"));
  EXPECT_THAT(containers_of(outcome), ElementsAre(48));
}

TEST(Reload, ARaisedParallelLimitFreesApplications) {
  const Outcome outcome = play_with_reload(test::with(kTwoLeaves, {{"root.b.max-parallel-apps", "1"}}),
                                           test::with(kTwoLeaves, {{"root.b.max-parallel-apps", "2"}}),
                                           R"({"queue": "b"}, {"queue": "b"}, {"queue": "b"})");
  EXPECT_THAT(containers_of(outcome), ElementsAre(1, 1, 0));
  EXPECT_EQ(outcome.apps[1].activated, 5000);
}

TEST(Reload, AMissingFileIsAnErrorAtItsEvent) {
  EXPECT_THAT(input_error_of([] { return Scenario().play("", R"({"at_ms": 1, "reload": "no-such/"})"); }),
              HasSubstr("workload.json:1: CANNOT_OPEN: the reload of \"./no-such"));
}

TEST(Lifetimes, EndRunningAndHeldApplicationsAndFreeTheirRoom) {
  const Outcome outcome =
      Scenario{{{"root.default.maximum-application-lifetime", "10"}, {"root.default.max-parallel-apps", "1"}}}
          .play(R"({"requests": [{"count": 100, "resources": {}, "duration_ms": 99000},
                                 {"resources": {}, "after_ms": 50000}]},
                   {}, {"submit_ms": 8000, "requests": [{"resources": {}, "duration_ms": 1000}]})");
  EXPECT_EQ(outcome.apps[0].finished, 10'000);
  EXPECT_EQ(codes_of(outcome.apps[0]), Codes{"LIFETIME"});
  EXPECT_EQ(outcome.apps[1].state, AppState::kKilled);
  EXPECT_EQ(outcome.apps[2].state, AppState::kFinished);
  EXPECT_EQ(outcome.apps[2].activated, 10'000);
  EXPECT_THAT(outcome.end, within_heartbeats(11'000, 6));
  EXPECT_TRUE(outcome.queues[0].usage[0].current.is_zero());
}

}  // namespace
}  // namespace capsched::sim
