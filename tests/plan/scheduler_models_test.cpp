// What the Scheduler does under both models of the allocator, and where they differ.
#include <gmock/gmock.h>

#include "capsched/load.hpp"
#include "capsched/scheduler.hpp"
#include "tests/support/xml.hpp"

namespace capsched {
namespace {

/// A host with four nodes of 16 GiB, whose containers are all of 1 GiB.
class SmallHost {
 public:
  SmallHost(const test::Keys& keys, bool stock, const test::Keys& site = {})
      : scheduler(
            std::move(*Scheduler::create(*load_files({{"capacity-scheduler.xml", test::scheduler_xml(keys)},
                                                      {"yarn-site.xml", test::site_xml(site)}}),
                                         {}, {.predicts_hadoop = stock}))) {
    for (std::uint32_t node = 0; node < 4; ++node) set_node(node, NodeState::kRunning);
  }

  void set_node(std::uint32_t node, NodeState state) {
    ASSERT_TRUE(scheduler.set_node(NodeId{node},
                                   {.name = std::to_string(node), .capacity = {16384, 16}, .state = state}));
  }

  AppId submit(const std::string& queue) { return *scheduler.submit({.user = "alice", .queue = queue}); }

  void ask(AppId app, std::int64_t count) {
    ASSERT_TRUE(scheduler.request(app, {.size = {1024, 1}, .count = count}));
  }

  /// Until nothing more can happen. Returns what the application then has, with its AM.
  std::size_t settle(AppId app) {
    for (std::optional<Millis> next = now_; next; next = scheduler.next_wake_up())
      std::ignore = scheduler.allocate(now_ = *next);
    return scheduler.containers(app)->size();
  }

  Scheduler scheduler;

 private:
  Millis now_ = 0;
};

const test::Keys kEqualLeaves{{"root.queues", "a,b"}, {"root.a.capacity", "50"}, {"root.b.capacity", "50"}};

class SchedulerModels : public ::testing::TestWithParam<bool> {};

INSTANTIATE_TEST_SUITE_P(Both, SchedulerModels, ::testing::Bool(),
                         [](const auto& run) { return run.param ? "stock" : "capsched"; });

TEST_P(SchedulerModels, AQueueWithoutDemandStillYieldsToNewSiblings) {
  SmallHost host({{"root.queues", "users"},
                  {"root.users.capacity", "1w"},
                  {"root.users.auto-queue-creation-v2.enabled", "true"},
                  {"root.users.auto-queue-creation-v2.leaf-template.user-limit-factor", "1"}},
                 GetParam());
  const AppId first = host.submit("root.users.first");
  ASSERT_EQ(host.settle(first), 1U);
  for (const char* queue : {"root.users.b", "root.users.c", "root.users.d"}) host.submit(queue);
  ASSERT_EQ(host.settle(first), 1U);
  host.ask(first, 100);
  // A quarter of 64 GiB, and the container that crosses the user limit.
  EXPECT_EQ(host.settle(first), 17U);
}

TEST_P(SchedulerModels, MaximumsFollowADecommissioningNodeWithAndWithoutDemand) {
  SmallHost host(test::with(kEqualLeaves, {{"root.a.maximum-capacity", "50"},
                                           {"root.b.maximum-capacity", "50"},
                                           {"root.a.user-limit-factor", "9"},
                                           {"root.b.user-limit-factor", "9"}}),
                 GetParam());
  const AppId in_a = host.submit("a");
  const AppId in_b = host.submit("b");
  host.ask(in_a, 0);
  ASSERT_TRUE(host.scheduler.adopt(in_a, kMasterKey, NodeId{1}));
  ASSERT_TRUE(host.scheduler.adopt(in_b, kMasterKey, NodeId{1}));
  std::vector<ContainerId> draining;
  while (draining.size() < 8) draining.push_back(*host.scheduler.adopt(in_a, {}, NodeId{0}));
  host.set_node(0, NodeState::kDecommissioning);
  host.ask(in_a, 100);
  ASSERT_EQ(host.settle(in_a), (48U + 8) / 2);
  for (const ContainerId container : draining) {
    ASSERT_TRUE(host.scheduler.release(container));
    host.settle(in_a);
  }
  EXPECT_EQ(host.settle(in_a), 48U / 2);
  EXPECT_EQ(host.scheduler.queue("b")->maximum[kMemory], 24 * 1024);
  host.ask(in_b, 100);
  EXPECT_EQ(host.settle(in_b), 48U / 2);
}

TEST_P(SchedulerModels, AmongManyWaitingQueuesADrainingTotalIsFollowedInThousandths) {
  test::Keys keys{{"root.queues", "a,users"},
                  {"root.a.capacity", "1w"},
                  {"root.users.capacity", "1w"},
                  {"root.users.auto-queue-creation-v2.enabled", "true"}};
  SmallHost host(keys, GetParam());
  ASSERT_TRUE(host.scheduler.set_node(
      NodeId{4}, {.name = "large", .capacity = {2'560'000, 2'500}, .state = NodeState::kSilent}));
  const AppId app = host.submit("a");
  host.ask(app, 0);
  std::vector<ContainerId> draining;
  while (draining.size() < 8) draining.push_back(*host.scheduler.adopt(app, {}, NodeId{0}));
  host.set_node(0, NodeState::kDecommissioning);
  const auto total_after_a_release = [&] {
    EXPECT_TRUE(host.scheduler.release(draining.back()));
    draining.pop_back();
    host.settle(app);
    return host.scheduler.queue("root")->maximum[kMemory] / 1024;
  };
  EXPECT_EQ(total_after_a_release(), 2'555);
  EXPECT_EQ(total_after_a_release(), 2'554);
  for (int user = 0; user < 200; ++user) host.submit("root.users.u" + std::to_string(user));
  EXPECT_EQ(total_after_a_release(), 2'554);
  EXPECT_EQ(total_after_a_release(), 2'554);
  EXPECT_EQ(total_after_a_release(), 2'551);
}

TEST_P(SchedulerModels, TheAmLimitGoesByTheUsageAtTheLastChangeOfTheCluster) {
  SmallHost host(
      test::with(kEqualLeaves, {{"root.b.user-limit-factor", "2"}, {"maximum-am-resource-percent", "0.25"}}),
      GetParam());
  const AppId other = host.submit("b");
  host.ask(other, 7);
  ASSERT_EQ(host.settle(other), 8U);
  EXPECT_EQ(host.scheduler.queue("a")->am_limit[kMemory], 64 * 1024 / 4);
  host.set_node(4, NodeState::kRunning);
  host.scheduler.update_totals();
  ASSERT_TRUE(host.scheduler.finish(other));
  EXPECT_EQ(host.scheduler.queue("a")->am_limit[kMemory], (80 - 8) * 1024 / 4);
  ASSERT_EQ(host.settle(host.submit("a")), 1U);
  EXPECT_EQ(host.scheduler.queue("a")->am_limit[kMemory], 80 * 1024 / 4);
}

TEST_P(SchedulerModels, AnApplicationThatEndsWhileAskingStillCountsItsUserAsItsPlaceIsFilled) {
  SmallHost host(test::with(kEqualLeaves, {{"maximum-am-resource-percent", "0.125"},
                                           {"root.a.minimum-user-limit-percent", "10"}}),
                 GetParam());
  const auto submit = [&](const char* user) { return *host.scheduler.submit({.user = user, .queue = "a"}); };
  const auto is_active = [&](AppId app) { return host.scheduler.status(app)->stage == AppStage::kActive; };
  // Two active users have 2 GiB of AMs each, and one alone has 4.
  const std::vector<AppId> apps{submit("bob"), submit("alice"), submit("alice"), submit("alice")};
  ASSERT_FALSE(is_active(apps[3]));
  ASSERT_TRUE(host.scheduler.finish(apps[0]));
  EXPECT_FALSE(is_active(apps[3]));
  submit("alice");
  EXPECT_TRUE(is_active(apps[3]));
}

TEST_P(SchedulerModels, ANewAttemptGivesWayToAPendingApplication) {
  SmallHost host(test::with(kEqualLeaves, {{"maximum-am-resource-percent", "0.01"}}), GetParam());
  std::vector<std::pair<AppId, AppStage>> stages;
  const AppId first = host.submit("a");
  const AppId second = host.submit("a");
  host.ask(first, 100);
  const std::size_t held = host.settle(first);
  host.scheduler.watch_stages([&](AppId app, AppStage stage) { stages.emplace_back(app, stage); });
  EXPECT_EQ(host.scheduler.restart(first)->size(), held);
  EXPECT_THAT(stages, ::testing::UnorderedElementsAre(std::pair(first, AppStage::kPending),
                                                      std::pair(second, AppStage::kActive)));
  EXPECT_EQ(host.settle(first), 0U);
  ASSERT_TRUE(host.scheduler.finish(second));
  EXPECT_EQ(host.settle(first), 1U);
}

TEST_P(SchedulerModels, ANewGangMinimumAsksForNoContainerTwice) {
  SmallHost host(kEqualLeaves, GetParam());
  const ContainerRequest gang{.size = {1024, 1}, .count = 40, .gang = GangSpec{.min = 2}};
  const AppId app = *host.scheduler.submit({.user = "alice", .queue = "a", .gangs = {gang}});
  ASSERT_TRUE(host.scheduler.request(app, gang));
  ASSERT_EQ(host.settle(app), 33U);
  ASSERT_TRUE(host.scheduler.set_gang_min(app, {}, 0));
  const std::vector<RunningContainer> running = *host.scheduler.containers(app);
  for (const RunningContainer& container : std::span(running).subspan(1))
    ASSERT_TRUE(host.scheduler.release(container.id));
  EXPECT_EQ(host.settle(app), 1U + 8U);
}

TEST_P(SchedulerModels, OnlyCapschedKnowsGangsAndCapabilities) {
  const bool stock = GetParam();
  SmallHost host(kEqualLeaves, stock, {{"capsched.root.b.capability", "[memory=4096]"}});
  const ContainerRequest gang{.size = {1024, 1}, .count = 70, .gang = GangSpec{.min = 70}};
  const AppId with_gang = *host.scheduler.submit({.user = "alice", .queue = "a", .gangs = {gang}});
  ASSERT_TRUE(host.scheduler.request(with_gang, gang));
  const AppId capped = host.submit("b");
  host.ask(capped, 9);
  EXPECT_EQ(host.settle(with_gang), stock ? 33U : 0U);
  EXPECT_EQ(host.settle(capped), stock ? 10U : 4U);
  EXPECT_TRUE(host.scheduler.set_gang_min(with_gang, {}, 1));
}

}  // namespace
}  // namespace capsched
