// Drives the Scheduler as a host does, through the installed headers.
#include "capsched/scheduler.hpp"

#include <gmock/gmock.h>

#include "capsched/load.hpp"
#include "tests/support/xml.hpp"

namespace capsched {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr Amount kGiB = 1024;
const Resources kNode{256 * kGiB, 64};
const Resources kAm{8 * kGiB, 1};
const test::Keys kTwoQueues{{"root.queues", "a,b"},
                            {"root.a.capacity", "50"},
                            {"root.b.capacity", "50"},
                            {"root.a.user-limit-factor", "2"}};

CapacityPlan two_queues(const test::Keys& more, const test::Keys& site = {}) {
  return *load_files({{"capacity-scheduler.xml", test::scheduler_xml(test::with(kTwoQueues, more))},
                      {"yarn-site.xml", test::site_xml(site)}});
}

/// On ten nodes: 2,560 GiB.
Scheduler scheduler_with(const test::Keys& more = {}, const test::Keys& site = {}) {
  ClusterSpec cluster;
  for (int node = 0; node < 10; ++node)
    cluster.nodes.push_back({.name = "n" + std::to_string(node), .capacity = kNode});
  return std::move(*Scheduler::create(two_queues(more, site), cluster));
}

std::vector<AppId> submit_many(Scheduler& scheduler, int count, const std::string& queue = "a") {
  std::vector<AppId> apps;
  while (std::ssize(apps) < count)
    apps.push_back(*scheduler.submit({.user = "alice", .queue = queue, .am = kAm}));
  return apps;
}

/// The application of each new container.
std::vector<AppId> served(Scheduler& scheduler, Millis now = 0) {
  std::vector<AppId> apps;
  for (const Allocation& allocation : scheduler.allocate(now)) apps.push_back(allocation.app);
  return apps;
}

std::string_view first_reason(const Scheduler& scheduler, AppId app) {
  return scheduler.waiting(app)->at(0).code;
}

TEST(Scheduler, Starts256GiBOfAmsWhere1600AreSubmitted) {
  Scheduler scheduler = scheduler_with();
  const std::vector<AppId> apps = submit_many(scheduler, 200);
  EXPECT_EQ(served(scheduler), std::vector(apps.begin(), apps.begin() + 32));
  const QueueStatus queue = *scheduler.queue("root.a");
  EXPECT_EQ(queue.am_limit[kMemory], 256 * kGiB);
  EXPECT_EQ(queue.am_used[kMemory], 256 * kGiB);
  EXPECT_EQ(queue.used[kMemory], 256 * kGiB);
  EXPECT_EQ(scheduler.status(apps[32])->stage, AppStage::kPending);
  EXPECT_EQ(first_reason(scheduler, apps[32]), reason::kAmLimit);

  EXPECT_EQ(scheduler.finish(apps[5])->size(), 1U);
  EXPECT_THAT(served(scheduler), ElementsAre(apps[32]));
}

TEST(Scheduler, NoCallGetsAContainerPastTheAmLimit) {
  Scheduler scheduler = scheduler_with();
  const std::vector<AppId> apps = submit_many(scheduler, 33);
  ASSERT_EQ(served(scheduler).size(), 32U);
  EXPECT_FALSE(scheduler.request(apps[0], {.key = kMasterKey, .size = kAm}));
  EXPECT_FALSE(scheduler.set_count(apps[0], kMasterKey, 1));
  EXPECT_FALSE(scheduler.set_count(apps[32], kMasterKey, 2));
  EXPECT_FALSE(scheduler.adopt(apps[0], kMasterKey, NodeId{0}));
  EXPECT_TRUE(scheduler.request(apps[32], {.size = kAm}));
  EXPECT_TRUE(served(scheduler).empty());
}

TEST(Scheduler, AUsersAmsHoldOnlyThatUsersPart) {
  Scheduler scheduler = scheduler_with();
  const std::vector<AppId> apps = submit_many(scheduler, 20, "b");
  const AppId bobs = *scheduler.submit({.user = "bob", .queue = "b", .am = kAm});
  EXPECT_EQ(served(scheduler).size(), 16U + 1);
  EXPECT_EQ(first_reason(scheduler, apps[16]), reason::kUserAmLimit);
  EXPECT_EQ(scheduler.status(bobs)->stage, AppStage::kActive);
}

TEST(Scheduler, MaxParallelAppsHoldsTheRestBack) {
  Scheduler scheduler = scheduler_with({{"root.a.max-parallel-apps", "2"}});
  const std::vector<AppId> apps = submit_many(scheduler, 4);
  EXPECT_THAT(served(scheduler), ElementsAre(apps[0], apps[1]));
  EXPECT_EQ(first_reason(scheduler, apps[2]), reason::kMaxParallelApps);
  ASSERT_TRUE(scheduler.finish(apps[2]));
  ASSERT_TRUE(scheduler.finish(apps[0]));
  EXPECT_THAT(served(scheduler), ElementsAre(apps[3]));
}

TEST(Scheduler, RejectsWhatHadoopRejects) {
  Scheduler scheduler = scheduler_with({{"root.acl_submit_applications", " "},
                                        {"root.acl_administer_queue", " "},
                                        {"root.a.acl_submit_applications", "alice"},
                                        {"root.a.maximum-applications", "1"}},
                                       {{"yarn.acl.enable", "true"}});
  const auto refusal = [&](const AppSubmission& app) { return scheduler.submit(app).error().code; };
  EXPECT_EQ(refusal({.user = "alice", .queue = "c"}), reason::kUnknownQueue);
  EXPECT_EQ(refusal({.user = "bob", .queue = "a"}), reason::kAccessDenied);
  EXPECT_EQ(refusal({.user = "alice", .queue = "a", .am = Resources{9000, 1}}), reason::kMaximumAllocation);
  EXPECT_EQ(refusal({.user = "alice", .queue = "a", .label = "gpu"}), reason::kUnknownLabel);
  const AppId only = submit_many(scheduler, 1).front();
  EXPECT_EQ(refusal({.user = "alice", .queue = "a"}), reason::kMaximumApplications);
  ASSERT_TRUE(scheduler.finish(only));
  EXPECT_TRUE(scheduler.submit({.user = "alice", .queue = "a"}));
}

TEST(Scheduler, AMappingAutoCreatesAQueueThatGoesOnceIdle) {
  Scheduler scheduler = scheduler_with(
      {{"root.b.auto-queue-creation-v2.enabled", "true"}, {"queue-mappings", "u:%user:root.b.%user"}});
  const AppId app = *scheduler.submit({.user = "carol"});
  EXPECT_EQ(scheduler.status(app)->queue, "root.b.carol");
  EXPECT_EQ(scheduler.queue("carol")->guarantee[kMemory], 1280 * kGiB);
  EXPECT_TRUE(scheduler.delete_idle_queues()->marked.empty());
  ASSERT_TRUE(scheduler.finish(app));
  EXPECT_THAT(scheduler.delete_idle_queues()->marked, ElementsAre("root.b.carol"));
  EXPECT_THAT(scheduler.delete_idle_queues()->deleted, ElementsAre("root.b.carol"));
  EXPECT_FALSE(scheduler.queue("carol"));
}

TEST(Scheduler, NormalizesRequests) {
  Scheduler scheduler = scheduler_with();
  const AppId app = *scheduler.submit({.user = "alice", .queue = "a", .am = Resources{100, 1}});
  EXPECT_EQ(scheduler.status(app)->am, (Resources{1024, 1}));
  EXPECT_EQ(*scheduler.request(app, {.size = {1500, 3}, .count = 4}), (Resources{2048, 1}));
  EXPECT_EQ(scheduler.request(app, {.size = {9000, 1}}).error().where.key,
            "yarn.scheduler.maximum-allocation-mb");
  EXPECT_EQ(served(scheduler).size(), 5U);
  EXPECT_EQ(scheduler.queue("a")->used[kMemory], 1024 + 4 * 2048);
}

TEST(Scheduler, TheAmLimitFollowsTheNodes) {
  Scheduler scheduler = std::move(*Scheduler::create(two_queues({})));
  submit_many(scheduler, 200);
  EXPECT_TRUE(served(scheduler).empty());
  for (std::size_t node = 0; node < 10; ++node)
    ASSERT_TRUE(scheduler.set_node(id_at<NodeId>(node), {.capacity = kNode}));
  const std::vector<AppId> started = served(scheduler);
  ASSERT_EQ(started.size(), 32U);

  for (std::size_t node = 5; node < 10; ++node) ASSERT_TRUE(scheduler.remove_node(id_at<NodeId>(node)));
  ASSERT_TRUE(scheduler.finish(started[0]));
  EXPECT_EQ(scheduler.queue("a")->am_limit[kMemory], 128 * kGiB);
  EXPECT_EQ(scheduler.queue("a")->am_used[kMemory], 248 * kGiB);
}

TEST(Scheduler, ALostAmIsAskedForAgainOnlyIfTheHostSaysSo) {
  Scheduler scheduler = scheduler_with();
  const AppId app = submit_many(scheduler, 1).front();
  const NodeId node = scheduler.allocate(0).front().node;
  EXPECT_EQ(scheduler.set_node(node, {.capacity = kNode, .state = NodeState::kLost})->at(0).spec.ask,
            kMasterKey);
  EXPECT_TRUE(served(scheduler).empty());
  ASSERT_TRUE(scheduler.set_count(app, kMasterKey, 1));
  EXPECT_THAT(served(scheduler), ElementsAre(app));
}

TEST(Scheduler, ADecommissioningNodeCountsForWhatRunsOnIt) {
  Scheduler scheduler = scheduler_with();
  submit_many(scheduler, 1);
  const Allocation am = scheduler.allocate(0).front();
  ASSERT_TRUE(scheduler.set_node(am.node, {.capacity = kNode, .state = NodeState::kDecommissioning}));
  EXPECT_EQ(scheduler.queue("root")->maximum[kMemory], (9 * 256 + 8) * kGiB);
  ASSERT_TRUE(scheduler.release(am.container));
  EXPECT_THAT(scheduler.update_totals(), ElementsAre(kNoLabel));
  EXPECT_EQ(scheduler.queue("root")->maximum[kMemory], 9 * kNode[kMemory]);
}

TEST(Scheduler, TakesALabelWhileItRuns) {
  Scheduler scheduler = scheduler_with({{"root.accessible-node-labels.gpu.capacity", "100"},
                                        {"root.a.accessible-node-labels.gpu.capacity", "100"}});
  const LabelId gpu = *scheduler.set_label({"gpu"});
  ASSERT_TRUE(scheduler.set_node(NodeId{10}, {.label = gpu, .capacity = kNode}));
  ASSERT_TRUE(scheduler.submit({.user = "alice", .queue = "a", .label = "gpu"}));
  EXPECT_EQ(scheduler.allocate(0).front().node, NodeId{10});
  EXPECT_EQ(scheduler.queue("a", gpu)->guarantee[kMemory], 256 * kGiB);
}

TEST(Scheduler, ARefreshMovesLimitsAndKeepsApplications) {
  Scheduler scheduler = scheduler_with();
  submit_many(scheduler, 200);
  ASSERT_EQ(served(scheduler).size(), 32U);
  ASSERT_TRUE(scheduler.refresh(two_queues({{"root.queues", "new,b,a"},
                                            {"root.new.capacity", "0"},
                                            {"root.a.maximum-am-resource-percent", "0.2"}})));
  EXPECT_EQ(served(scheduler).size(), 32U);
  EXPECT_EQ(scheduler.queue("a")->used[kMemory], 512 * kGiB);
}

TEST(Scheduler, ARefusedRefreshChangesNothing) {
  Scheduler scheduler = scheduler_with();
  submit_many(scheduler, 1);
  EXPECT_FALSE(scheduler.refresh(two_queues({{"root.a.capacity", "60"}})));
  EXPECT_FALSE(scheduler.refresh(*load_files({{"capacity-scheduler.xml", "<configuration"}})));
  EXPECT_FALSE(scheduler.refresh(CapacityPlan({{std::string(5000, 'k'), "1"}})));
  EXPECT_THAT(scheduler
                  .refresh(two_queues(
                      {{"root.queues", "b"}, {"root.b.capacity", "100"}, {"root.a.state", "STOPPED"}}))
                  .error()
                  .message,
              HasSubstr("root.a still has applications"));
  EXPECT_EQ(scheduler.queue("a")->guarantee[kMemory], 1280 * kGiB);
  EXPECT_EQ(served(scheduler).size(), 1U);
}

TEST(Scheduler, AGangWaitsForAdmissionUntilAnEarlierOneShrinks) {
  Scheduler scheduler = scheduler_with();
  const ContainerRequest gang{.size = kAm, .count = 200, .gang = GangSpec{.min = 200}};
  const AppSubmission training{.user = "alice", .queue = "a", .gangs = {gang}};
  const AppId first = *scheduler.submit(training);
  const AppId second = *scheduler.submit(training);
  ASSERT_TRUE(scheduler.request(first, gang));
  EXPECT_EQ(served(scheduler), std::vector(201, first));
  EXPECT_EQ(first_reason(scheduler, second), reason::kNotAdmitted);
  ASSERT_TRUE(scheduler.set_gang_min(first, gang.key, 0));
  EXPECT_THAT(served(scheduler), ElementsAre(second));
}

TEST(Scheduler, RecoversRunningContainers) {
  Scheduler scheduler = scheduler_with();
  const AppId app = *scheduler.submit({.user = "alice", .queue = "root.a", .am = kAm, .placed = true});
  ASSERT_TRUE(scheduler.request(app, {.size = {2048, 1}, .count = 0}));
  ASSERT_TRUE(scheduler.adopt(app, kMasterKey, NodeId{3}));
  ASSERT_TRUE(scheduler.adopt(app, {}, NodeId{4}));
  EXPECT_TRUE(served(scheduler).empty());
  EXPECT_EQ(scheduler.containers(app)->size(), 2U);
  EXPECT_EQ(scheduler.queue("a")->used[kMemory], 10 * kGiB);
}

TEST(Scheduler, PreemptsOnlyIfTheConfigurationSaysSo) {
  for (const bool enabled : {false, true}) {
    Scheduler scheduler =
        scheduler_with({}, {{"yarn.resourcemanager.scheduler.monitor.enable", enabled ? "true" : "false"}});
    EXPECT_EQ(scheduler.monitor_intervals()->preemption,
              enabled ? std::optional<Millis>(3000) : std::nullopt);
    ASSERT_TRUE(scheduler.request(submit_many(scheduler, 1).front(), {.size = kAm, .count = 1000}));
    ASSERT_EQ(served(scheduler).size(), 320U);
    const AppId starved = submit_many(scheduler, 1, "b").front();
    EXPECT_EQ(scheduler.preempt(3000)->notices.size(), enabled ? 1U : 0U);
    EXPECT_EQ(scheduler.preempt(18'000)->kills.size(), enabled ? 1U : 0U);
    EXPECT_EQ(served(scheduler, 18'000), std::vector(enabled ? 1 : 0, starved));
  }
}

TEST(Scheduler, MisuseIsAnErrorAndChangesNothing) {
  Scheduler scheduler = scheduler_with();
  const std::vector<AppId> apps = submit_many(scheduler, 2);
  const Allocation am = scheduler.allocate(0).front();
  ASSERT_TRUE(scheduler.finish(apps[0]));
  const auto misused = [](const auto& result) { return !result && result.error().code == "INVALID_CALL"; };
  for (const AppId gone : {apps[0], AppId{99}}) {
    EXPECT_TRUE(misused(scheduler.finish(gone)));
    EXPECT_TRUE(misused(scheduler.request(gone, {.size = kAm})));
    EXPECT_TRUE(misused(scheduler.set_count(gone, {}, 1)));
    EXPECT_TRUE(misused(scheduler.set_gang_min(gone, {}, 1)));
    EXPECT_TRUE(misused(scheduler.adopt(gone, {}, NodeId{0})));
    EXPECT_TRUE(misused(scheduler.status(gone)));
    EXPECT_TRUE(misused(scheduler.waiting(gone)));
    EXPECT_TRUE(misused(scheduler.containers(gone)));
  }
  EXPECT_TRUE(misused(scheduler.release(am.container)));
  EXPECT_TRUE(misused(scheduler.remove_node(NodeId{99})));
  EXPECT_TRUE(misused(scheduler.queue("c")));
  EXPECT_TRUE(misused(scheduler.queue("a", LabelId{1})));

  const AppId app = apps[1];
  EXPECT_TRUE(misused(scheduler.set_count(app, {}, 1)));
  EXPECT_TRUE(misused(scheduler.request(app, {.size = kAm, .count = -1})));
  EXPECT_TRUE(misused(scheduler.request(app, {.size = kAm, .gang = GangSpec{.min = 1}})));
  EXPECT_TRUE(misused(scheduler.request(app, {.size = kAm, .prefer = Preferences{.nodes = {{"n0", -1}}}})));
  EXPECT_TRUE(misused(scheduler.submit({.user = "alice", .queue = "a", .gangs = {{.size = kAm}}})));
  ASSERT_TRUE(scheduler.request(app, {.size = kAm, .count = 0}));
  EXPECT_TRUE(misused(scheduler.set_count(app, {}, -1)));
  EXPECT_TRUE(misused(scheduler.set_gang_min(app, {}, 1)));
  EXPECT_TRUE(misused(scheduler.adopt(app, {}, NodeId{99})));
  EXPECT_TRUE(served(scheduler).empty());
  EXPECT_EQ(scheduler.queue("a")->used[kMemory], 8 * kGiB);
}

TEST(Scheduler, BadInputIsAnError) {
  EXPECT_EQ(Scheduler::create(two_queues({{"root.a.capacity", "half"}})).error().where.key,
            "yarn.scheduler.capacity.root.a.capacity");
  EXPECT_FALSE(Scheduler::create(two_queues({}), {.labels = {{"", false}}}));
  EXPECT_FALSE(Scheduler::create(two_queues({}), {}, {.starvation_threshold = -1}));
  Scheduler scheduler = scheduler_with();
  EXPECT_FALSE(scheduler.set_node(NodeId{0}, {.label = LabelId{1}, .capacity = kNode}));
  EXPECT_FALSE(scheduler.set_node(NodeId{4'000'000'000}, {.capacity = kNode}));
  EXPECT_FALSE(scheduler.set_node(NodeId{0}, {.capacity = {kUnlimited, 1}}));
  EXPECT_FALSE(scheduler.submit({.user = "alice", .queue = "a", .am = Resources{-1, 1}}));
  EXPECT_FALSE(scheduler.submit({.user = "alice", .queue = "a", .am = Resources{1024, 1, 1}}));
  EXPECT_FALSE(scheduler.submit({.user = "alice", .queue = ""}));
  EXPECT_EQ(scheduler.queue("root")->maximum[kMemory], 2560 * kGiB);
}

}  // namespace
}  // namespace capsched
