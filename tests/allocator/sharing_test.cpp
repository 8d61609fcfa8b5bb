// How queues, users and applications share a cluster, and which node a container gets.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

const AskSpec kEndless{.size = units(1), .count = 1'000'000'000};

TEST(QueueSharing, BusyQueuesSettleAtTheirGuarantees) {
  Host host(8, {{"a", 16}, {"b", 48}});
  const AppId a = host.submit("a", "ann", kEndless);
  const AppId b = host.submit("b", "bob", kEndless);
  host.settle();
  EXPECT_EQ(host.count(a), 16);
  EXPECT_EQ(host.count(b), 48);
  EXPECT_EQ(host.wait(a).cause, WaitCause::kNodesFull);
}

TEST(QueueSharing, BorrowedRoomGoesBackAsItIsFreed) {
  Host host(8, {{"a", 16}, {"b", 48}});
  const AppId a = host.submit("a", "ann", kEndless);
  host.settle();
  EXPECT_EQ(host.count(a), 64);
  const AppId b = host.submit("b", "bob", kEndless);
  host.finish(a, 10);
  host.settle();
  EXPECT_EQ(host.count(b), 10);
}

TEST(QueueSharing, AQueueWithoutAGuaranteeGetsOnlyWhatIsLeft) {
  Host host(8, {{"none", 0}, {"a", 8}});
  const AppId last = host.submit("none", "ann", kEndless);
  host.submit("a", "bob", {.size = units(1), .count = 60});
  host.settle();
  EXPECT_EQ(host.count(last), 4);
}

TEST(QueueSharing, AParentsMaxBindsItsChildrenTogether) {
  Host host(8, {{"p", 8, 12}, {"p.a", 2}, {"p.b", 6}});
  const AppId a = host.submit("p.a", "ann", kEndless);
  const AppId b = host.submit("p.b", "bob", kEndless);
  host.settle();
  EXPECT_EQ(host.count(a), 3);
  EXPECT_EQ(host.count(b), 9);
  const Wait wait = host.wait(a);
  EXPECT_EQ(wait.cause, WaitCause::kQueueMaximum);
  EXPECT_EQ(wait.queue, host.queue("p"));
  EXPECT_THAT((std::vector{wait.needed, wait.used, wait.limit}), testing::ElementsAre(1024, 12288, 12288));
}

TEST(QueueSharing, ALabelsNodesServeOnlyAsksForIt) {
  Host host(1, {{"a", 8}});
  host.set_node(1, {.name = "n1", .label = LabelId{1}, .capacity = units(4)});
  const AppId plain = host.submit("a", "ann", kEndless);
  const AppId labelled = host.submit("a", "ann", {units(1), LabelId{1}, 3});
  const AppId barred = host.submit("a", "ann", {units(1), LabelId{2}, 3});
  host.settle();
  EXPECT_EQ(host.placement(plain), (Placement{{0, 8}}));
  EXPECT_EQ(host.placement(labelled), (Placement{{1, 3}}));
  EXPECT_EQ(host.wait(barred).cause, WaitCause::kNoLabelAccess);
}

TEST(UserLimit, OneContainerMayCrossIt) {
  Host host(8, {{.path = "a", .min = 16, .user_limit_factor = 1}});
  const AppId app = host.submit("a", "ann", kEndless);
  host.settle();
  EXPECT_EQ(host.count(app), 17);
  const Wait wait = host.wait(app);
  EXPECT_EQ(wait.cause, WaitCause::kUserLimit);
  EXPECT_EQ(wait.used, 17 * 1024);
  EXPECT_EQ(wait.limit, 16 * 1024);
}

TEST(UserLimit, RisesWhenAnotherUserGoesIdle) {
  Host host(8, {{.path = "a", .min = 64, .user_limit_factor = 1, .minimum_user_limit_percent = 25}});
  const AppId ann = host.submit("a", "ann", kEndless);
  const AppId bob = host.submit("a", "bob", {.size = units(9), .count = 1});
  host.settle();
  EXPECT_EQ(host.count(ann), 17);
  EXPECT_EQ(host.wait(bob).cause, WaitCause::kLargerThanNode);
  must(host.allocator.set_ask(bob, {}, {.size = units(9), .count = 0}));
  host.settle();
  EXPECT_EQ(host.count(ann), 64);
}

TEST(UserLimit, RisesWithAnotherUsersContainers) {
  Host host(8, {{.path = "a", .min = 64, .user_limit_factor = 1, .minimum_user_limit_percent = 25}});
  const AppId ann = host.submit("a", "ann", kEndless);
  const AppId bob = host.submit("a", "bob", kEndless);
  host.settle();
  EXPECT_EQ(host.count(ann), 33);
  EXPECT_EQ(host.count(bob), 31);
}

TEST(UserLimit, FollowsASmallChangeOfTheClustersShape) {
  Host host(0, {{.path = "a"}});
  host.set_node(0, {.name = "large", .rack = "/rack", .capacity = {1000L * 1024, 1000, 0}});
  must(host.allocator.set_queues(
      std::vector<QueueSpec>{{.path = "root"}, {.path = "root.a", .user_limit_factor = 1}}));
  const Resources all = host.allocator.label_total(kNoLabel);
  must(
      host.allocator.set_limits(kNoLabel, std::vector<QueueLimits>{{all, all}, {{500L * 1024, 10, 0}, all}}));
  const AppId app = host.submit("a", "ann", {.size = {1024, 167, 0}, .count = 9});
  host.settle();
  EXPECT_EQ(host.count(app), 3);
  // Her 501 vcores become a smaller share than the limit's half of the memory.
  host.set_node(1, {.name = "small", .rack = "/rack", .label = LabelId{1}, .capacity = {0, 5, 0}});
  host.settle();
  EXPECT_EQ(host.count(app), 4);
}

TEST(UserLimit, AHeldBackApplicationCountsOnlyBesideARunnableOne) {
  for (const bool has_runnable : {false, true}) {
    Host host(8, {{.path = "a", .min = 64, .user_limit_factor = 1, .minimum_user_limit_percent = 25}});
    const AppId ann = host.submit("a", "ann", kEndless);
    const AppId held = host.submit("a", "bob", kEndless);
    must(host.allocator.set_app(held, {host.queue("a"), "bob", false}));
    if (has_runnable) host.submit("a", "bob", {.size = units(1)});
    host.settle();
    EXPECT_EQ(host.count(ann), has_runnable ? 17 : 64);
    EXPECT_EQ(host.wait(held).cause, WaitCause::kNotRunnable);
  }
}

TEST(AppOrdering, FifoServesTheOldestAndFairTheSmallest) {
  for (const AppOrder order : {AppOrder::kFifo, AppOrder::kFair}) {
    Host host(2, {{.path = "a", .min = 16, .order = order}});
    const AppId older = host.submit("a", "ann", kEndless);
    host.submit("a", "ann", kEndless);
    host.settle();
    EXPECT_EQ(host.count(older), order == AppOrder::kFifo ? 16 : 8);
  }
}

TEST(AppOrdering, FairCountsMemoryOnEveryLabel) {
  Host host(2, {{.path = "a", .min = 16, .order = AppOrder::kFair}});
  host.set_node(2, {.name = "n2", .label = LabelId{1}, .capacity = units(8)});
  const AppId elsewhere = host.submit("a", "ann", kEndless);
  const AppId other = host.submit("a", "ann", kEndless);
  host.adopt(elsewhere, 2, units(6));
  host.settle();
  EXPECT_EQ(host.count(other), 11);
}

TEST(AppOrdering, TheSmallerPriorityNumberGoesFirst) {
  Host host(1, {{"a", 8}});
  const AppId app = host.submit("a", "ann", kEndless);
  must(host.allocator.set_ask(app, {.priority = -1}, {.size = units(4), .count = 2}));
  host.settle();
  EXPECT_EQ(host.count(app), 2);
}

TEST(Calculators, OnlyTheDominantOneCountsVcores) {
  for (const Calculator calculator : {Calculator::kMemoryOnly, Calculator::kDominant}) {
    Host host(1, {{"a", 8}}, calculator);
    const AppId app = host.submit("a", "ann", {.size = {1024, 4}, .count = 100});
    host.settle();
    EXPECT_EQ(host.count(app), calculator == Calculator::kMemoryOnly ? 8 : 2);
    EXPECT_EQ(host.wait(app).resource, calculator == Calculator::kMemoryOnly ? kMemory : kVcores);
  }
}

TEST(NodeChoice, OrdinaryContainersSpreadAndGpusPack) {
  Host host(3, {{"a", 24}});
  host.load({{0, 1}, {2, 3}});
  const AppId ordinary = host.submit("a", "ann", {.size = units(1), .count = 2});
  const AppId gpu = host.submit("a", "ann", {.size = units(1, 1), .count = 3});
  host.settle();
  EXPECT_EQ(host.placement(ordinary), (Placement{{0, 1}, {1, 1}}));
  EXPECT_EQ(host.placement(gpu), (Placement{{0, 1}, {2, 2}}));
}

TEST(NodeChoice, TiesGoByNameNotById) {
  Host host(2, {{"a", 16}});
  host.set_node(2, {.name = "alpha", .capacity = units(8, 2)});
  const AppId app = host.submit("a", "ann", {.size = units(1), .count = 1});
  host.settle();
  EXPECT_EQ(host.placement(app), (Placement{{2, 1}}));
}

}  // namespace
}  // namespace capsched::test
