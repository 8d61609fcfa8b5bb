#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/plugin/manager.hpp"

namespace capsched::yarn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kPreemption = "yarn.resourcemanager.monitor.capacity.preemption.";

TEST(PluginCluster, ServesOnlyActivatedApplicationsAndForgetsWithdrawnRequests) {
  Manager manager;
  LiveApp app = running_app({request(2), request(3, {2, 7})});
  app.activated = false;
  manager.say(app);
  EXPECT_THAT(manager.decide(), IsEmpty());
  manager.say(running_app({request(3, {2, 7})}));
  const std::vector<Placement> placements = manager.decide();
  ASSERT_EQ(placements.size(), 3U);
  EXPECT_EQ(placements[2].slots.at(0).ask, 0U);
  manager.cluster.remove_app(Manager::kApp);
  EXPECT_EQ(manager.cluster.containers(), 0U);
}

TEST(PluginCluster, AStrictRequestGoesToItsHostEvenIfTwoNodesShareTheName) {
  Manager manager;
  NodeSpec twin = Manager::node(3);
  twin.name = "n2";
  manager.cluster.follow_node(NodeId{3}, twin, false);
  LiveAsk ask = request(9);
  ask.relax = false;
  ask.places = {{"n2", 9}, {"/r1", 9, false}};
  manager.say(running_app({ask}));
  const std::vector<Placement> placements = manager.decide();
  EXPECT_EQ(placements.size(), 8U);
  for (const Placement& placement : placements) {
    EXPECT_GE(placement.slots.at(0).node, NodeId{2});
    EXPECT_EQ(placement.locality, Locality::kNode);
  }
}

TEST(PluginCluster, ALendingLimitHoldsUntilARefreshLiftsIt) {
  Manager manager({ConfigProperty{"capsched.root.default.lending-limit", "25%"}});
  manager.say(running_app({request(16)}));
  EXPECT_EQ(manager.decide().size(), 10U);
  EXPECT_THAT(manager.why(), HasSubstr("see capsched.root.default.lending-limit"));
  manager.cluster.queues().replace_plan(CapacityPlan(two_leaves()));
  manager.cluster.follow_tree(Manager::tree());
  EXPECT_EQ(manager.decide().size(), 6U);
}

TEST(PluginCluster, ACapabilityHoldsUntilARefreshLiftsItAndTheReasonGoes) {
  Manager manager({ConfigProperty{"capsched.root.a.capability", "[vcores=2]"}});
  manager.say(running_app({request(3)}));
  EXPECT_EQ(manager.decide().size(), 2U);
  EXPECT_THAT(manager.why(), HasSubstr("see capsched.root.a.capability"));
  manager.cluster.queues().replace_plan(CapacityPlan(two_leaves()));
  manager.cluster.follow_tree(Manager::tree());
  EXPECT_EQ(manager.decide().size(), 1U);
  EXPECT_EQ(manager.why(), "");
  EXPECT_EQ(manager.why(), "(nothing)");
}

TEST(PluginCluster, AVetoedRequestBacksOffEvenIfItIsSentAgain) {
  Manager manager;
  manager.say(running_app({request(1)}));
  ASSERT_EQ(manager.decide(false).size(), 1U);
  manager.say(running_app({request(1)}));
  EXPECT_THAT(manager.decide(), IsEmpty());
  EXPECT_THAT(manager.why(), HasSubstr("Hadoop refused"));
  manager.now = manager.cluster.next_wake_up().value_or(0);
  EXPECT_EQ(manager.decide().size(), 1U);
}

TEST(PluginCluster, ANodeHasNoRoomUntilItHasStoppedWhatHasEnded) {
  Manager manager;
  manager.cluster.follow_stopping(NodeId{0}, {4096, 4});
  manager.cluster.follow_stopping(NodeId{1}, {2048, 2});
  manager.say(running_app({request(16)}));
  EXPECT_EQ(manager.decide().size(), 10U);
  manager.cluster.follow_stopping(NodeId{0}, {1024, 1});
  manager.cluster.remove_node(NodeId{1});
  EXPECT_EQ(manager.decide().size(), 3U);
  manager.cluster.check_totals(3, 1);
  EXPECT_THAT(manager.report.faults, IsEmpty());
}

TEST(PluginCluster, AnAuditFindsEachKindOfDifference) {
  Manager manager;
  manager.say(running_app({request(1)}));
  const NodeId node = manager.decide().at(0).slots.at(0).node;
  std::vector<LiveContainer> running{{{1, 1}, node, {1, 0}, false, {1024, 1}}};
  manager.say(running_app({}), Manager::kApp, true);
  manager.cluster.follow_containers(Manager::kApp, running, true);
  manager.cluster.follow_node(NodeId{0}, Manager::node(0), true);
  manager.cluster.check_totals(4, 1);
  EXPECT_THAT(manager.report.faults, IsEmpty());

  running[0].size = {2048, 1};
  manager.say(running_app({request(5)}), Manager::kApp, true);
  manager.say(running_app({request(5)}, {}, "root.default"), Manager::kApp, true);
  manager.cluster.follow_containers(Manager::kApp, running, true);
  manager.cluster.follow_node(NodeId{0}, Manager::node(1), true);
  manager.cluster.check_totals(4, 2);
  EXPECT_THAT(manager.report.faults, ElementsAre(HasSubstr("asks for 5"), HasSubstr("is in root.default"),
                                                 HasSubstr("1 are only in Hadoop"), HasSubstr("node n1"),
                                                 HasSubstr("2 applications")));
}

TEST(PluginCluster, ComparesLimitsOnceTheyHaveStood) {
  Manager manager;
  const auto differences_after = [&](int reviews) {
    for (int review = 0; review < reviews; ++review) manager.cluster.queues().compare_limits(manager.report);
    return manager.report.limit_differences;
  };
  EXPECT_EQ(differences_after(3), 0);
  LiveTree tree = Manager::tree();
  tree.labels[0].guarantees[1].min = {4096, 8};
  manager.cluster.follow_tree(tree);
  EXPECT_EQ(differences_after(1), 0);
  EXPECT_EQ(differences_after(3), 1);
  EXPECT_THAT(manager.report.warnings, ElementsAre(HasSubstr("minimum of root.a is [4096, 8] in Hadoop")));
}

TEST(PluginCluster, ServesAQueueThatOnlyHadoopHas) {
  Manager manager;
  LiveTree tree = Manager::tree();
  tree.queues.push_back({"root.left", true});
  tree.labels[0].guarantees.push_back({{}, {2048, 2}});
  manager.cluster.follow_tree(tree);
  manager.say(running_app({request(3)}, {}, "root.left"));
  EXPECT_EQ(manager.decide().size(), 2U);
  EXPECT_THAT(manager.why(), HasSubstr("no room"));
  EXPECT_THAT(manager.report.warnings, IsEmpty());
}

void starve_a_queue(Manager& manager) {
  manager.say(running_app({request(16)}));
  ASSERT_EQ(manager.decide().size(), 16U);
  manager.say(running_app({request(1)}, {}, "root.default"), AppId{2});
  manager.now = 3'000;
  ASSERT_THAT(manager.decide(), IsEmpty());
}

TEST(PluginCluster, PreemptsByNoticeAndThenKill) {
  Manager manager({{"yarn.resourcemanager.scheduler.monitor.enable", "true"},
                   {kPreemption + "max_wait_before_kill", "3000"}});
  starve_a_queue(manager);
  ASSERT_EQ(manager.report.evictions.size(), 1U);
  EXPECT_FALSE(manager.report.evictions[0].kill);
  manager.now = 6'000;
  EXPECT_THAT(manager.decide(), IsEmpty());
  EXPECT_TRUE(manager.report.evictions.at(1).kill);
  manager.cluster.follow_stopping(manager.report.evictions[1].node, {});
  manager.now = 7'000;
  EXPECT_EQ(manager.decide().at(0).app, AppId{2});
  manager.cluster.release(Manager::kApp, manager.report.evictions[0].container, false);
  EXPECT_EQ(manager.cluster.containers(), 16U);
}

TEST(PluginCluster, LeavesALeafAloneThatHadoopsLiveQueueProtects) {
  Manager manager({{"yarn.resourcemanager.scheduler.monitor.enable", "true", ""}});
  LiveTree tree = Manager::tree();
  tree.queues[1].settings = {.user_limit_factor = 2, .preemption_disabled = true};
  manager.cluster.follow_tree(tree);
  starve_a_queue(manager);
  EXPECT_THAT(manager.report.evictions, IsEmpty());
}

TEST(PluginCluster, ALeafThatOutlivesAutoCreationKeepsItsCapability) {
  Manager manager({ConfigProperty{"capsched.root.left.capability", "[vcores=2]"}});
  LiveTree tree = Manager::tree();
  tree.queues.push_back({"root.left", true});
  tree.labels[0].guarantees.push_back(tree.labels[0].guarantees.back());
  manager.cluster.follow_tree(tree);
  manager.say(running_app({request(5)}, {}, "root.left"));
  EXPECT_EQ(manager.decide().size(), 2);
}

TEST(PluginCluster, AmsHoldOnlyTheirShareOfACapabilityAndGoByPriority) {
  Manager manager({{"capsched.root.capability", "[memory=8Gi]", ""}});
  LiveTree tree = Manager::tree();
  tree.labels[0].am_shares = {0, 0.2F, 0.2F};
  manager.cluster.follow_tree(tree);
  for (std::int32_t at = 1; at <= 5; ++at) {
    LiveApp app = running_app({request(1)});
    app.priority = at;
    app.awaits_am = true;
    app.am_size = {1024, 1};
    manager.say(app, static_cast<AppId>(at));
  }
  const auto started = [&] {
    std::vector<AppId> apps;
    for (const Placement& placement : manager.decide()) apps.push_back(placement.app);
    return apps;
  };
  EXPECT_THAT(started(), ElementsAre(AppId{5}, AppId{4}));
  EXPECT_THAT(manager.why(), HasSubstr("root has a capability of 8 GiB: the AMs of root.a may hold 2 GiB"));
  manager.cluster.remove_app(AppId{5});
  EXPECT_THAT(started(), ElementsAre(AppId{3}));

  manager.cluster.queues().replace_plan(CapacityPlan(two_leaves()));
  manager.cluster.follow_tree(tree);
  EXPECT_THAT(started(), ElementsAre(AppId{2}, AppId{1}));
}

TEST(PluginCluster, PreemptionThatObservesOnlyLogs) {
  Manager manager(
      {{"yarn.resourcemanager.scheduler.monitor.enable", "true"}, {kPreemption + "observe_only", "true"}});
  starve_a_queue(manager);
  EXPECT_THAT(manager.report.evictions, IsEmpty());
  EXPECT_THAT(manager.report.notes, ElementsAre(HasSubstr("would ask back: 1")));
}

}  // namespace
}  // namespace capsched::yarn
