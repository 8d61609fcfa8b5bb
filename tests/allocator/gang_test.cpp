// Gangs start whole, in the lowest and fullest domain that holds them.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

class Gangs : public testing::Test {
 protected:
  AppId submit(std::int64_t count, Amount size, GangSpec gang) {
    return host.submit("a", "ann", {.size = units(size), .count = count, .gang = gang});
  }
  Placement place(std::int64_t count, Amount size, GangSpec gang) {
    const AppId app = submit(count, size, gang);
    host.settle();
    return host.placement(app);
  }
  static GangSpec hard(std::int64_t min, int tier) { return {min, TopologyMode::kHard, tier}; }

  Host host{8, {{"a", 64}}};
};

TEST_F(Gangs, FillOneNodeAndThenItsRack) {
  host.load({{3, 4}});
  EXPECT_EQ(place(4, 2, hard(4, 1)), (Placement{{2, 2}, {3, 2}}));
}

TEST_F(Gangs, TakeTheFullerSpine) {
  host.load({{4, 2}});
  EXPECT_EQ(place(5, 4, hard(5, 2)), (Placement{{4, 1}, {5, 2}, {6, 2}}));
}

TEST_F(Gangs, CountNodeByNodeAndSayHowManyFit) {
  host.load({{0, 3}, {1, 3}, {2, 3}, {3, 3}, {4, 3}, {5, 3}, {6, 3}, {7, 3}});
  const AppId app = submit(3, 3, hard(3, 1));
  host.settle();
  EXPECT_EQ(host.count(app), 0);
  const Wait wait = host.wait(app);
  EXPECT_EQ(wait.cause, WaitCause::kGangDoesNotFit);
  EXPECT_EQ(wait.needed, 3);
  EXPECT_EQ(wait.limit, 2);
  EXPECT_EQ(wait.domain, "/pod/spine0/rack0");
}

TEST_F(Gangs, SayWhyNodesWereLeftOut) {
  host.set_node(0, {.name = "n0", .label = LabelId{1}, .capacity = units(8)});
  host.set_node(1, {.name = "n1", .capacity = units(4)});
  host.set_state(2, NodeState::kUnhealthy);
  host.load({{3, 1}, {4, 1}});
  const Wait wait = host.wait(submit(3, 8, hard(3, 1)));
  EXPECT_EQ(wait.domain, "/pod/spine1/rack3");
  EXPECT_EQ(
      wait.left_out,
      (NodesLeftOut{.other_label = 1, .not_running = 1, .too_small = 1, .full = 2, .outside_domain = 1}));
}

TEST_F(Gangs, KeepEachSubgroupInARack) {
  host.load({{0, 3}, {2, 3}, {4, 6}, {5, 6}, {6, 6}, {7, 6}});
  EXPECT_EQ(place(4, 3, {4, TopologyMode::kHard, 2, 2, 1}), (Placement{{0, 1}, {1, 1}, {2, 1}, {3, 1}}));
}

TEST_F(Gangs, CountOnlyWholeSubgroups) {
  const AppId app = submit(15, 4, {15, TopologyMode::kSoft, 0, 3, 1});
  host.settle();
  EXPECT_EQ(host.count(app), 0);
  EXPECT_EQ(host.wait(app).limit, 12);
}

TEST_F(Gangs, ReplaceAContainerInsideItsSubgroup) {
  const AskSpec one_more{.size = units(8), .count = 1, .gang = GangSpec{4, TopologyMode::kSoft, 0, 2, 1}};
  const AppId app = submit(4, 8, *one_more.gang);
  host.settle();
  host.set_state(1, NodeState::kUnhealthy);
  must(host.allocator.set_ask(app, {}, one_more));
  host.settle();
  EXPECT_EQ(host.count(app), 3);
  host.set_state(1, NodeState::kRunning);
  host.settle();
  EXPECT_EQ(host.placement(app), (Placement{{0, 1}, {1, 1}, {2, 1}, {3, 1}}));
}

TEST_F(Gangs, KeepExtraContainersUnderTheCeiling) {
  EXPECT_EQ(place(6, 4, hard(2, 1)), (Placement{{0, 2}, {1, 2}}));
}

TEST_F(Gangs, SpreadWhenSoft) {
  host.load({{0, 1}, {4, 1}});
  EXPECT_EQ(place(4, 8, {4, TopologyMode::kSoft}), (Placement{{1, 1}, {2, 1}, {3, 1}, {5, 1}}));
}

TEST_F(Gangs, StayWithTheirRunningContainers) {
  host.load({{4, 4}, {5, 4}});
  const AppId app = submit(2, 4, hard(4, 3));
  host.adopt(app, 0, units(4));
  host.adopt(app, 2, units(4));
  host.settle();
  EXPECT_EQ(host.placement(app), (Placement{{0, 2}, {1, 1}, {2, 1}}));
}

TEST_F(Gangs, WithoutAModeTakeTheEmptiestNodes) {
  EXPECT_EQ(place(3, 1, {3}), (Placement{{0, 1}, {1, 1}, {2, 1}}));
}

TEST_F(Gangs, WaitWholeWithoutBlockingOthersUntilRoomIsFreed) {
  const AppId first = host.submit("a", "ann", {.size = units(8), .count = 5});
  const AppId gang = submit(4, 8, {4});
  const AppId later = host.submit("a", "ann", {.size = units(8), .count = 1});
  host.settle();
  EXPECT_EQ(host.count(gang), 0);
  EXPECT_EQ(host.count(later), 1);
  host.finish(first, 2);
  host.settle();
  EXPECT_EQ(host.count(gang), 4);
}

TEST_F(Gangs, ObeyTheUserLimitContainerByContainer) {
  host.set_queues({{.path = "a", .min = 16, .user_limit_factor = 1}});
  const AppId refused = submit(4, 8, {4});
  host.settle();
  EXPECT_EQ(host.wait(refused).cause, WaitCause::kUserLimit);
  EXPECT_EQ(place(3, 8, {3}).size(), 3);
}

TEST_F(Gangs, OfABillionWaitWithAReason) {
  const AppId app = submit(1'000'000'000, 1, {1'000'000'000});
  host.settle();
  EXPECT_EQ(host.wait(app).cause, WaitCause::kGangDoesNotFit);
  EXPECT_EQ(host.wait(app).limit, 64);
}

TEST_F(Gangs, OfferNothingMoreUntilTheirMinimumIsSettled) {
  const AppId app = submit(5, 1, {3});
  const Proposal minimum = host.allocator.decide(0, 10).front();
  EXPECT_EQ(minimum.containers.size(), 3);
  EXPECT_TRUE(host.allocator.decide(0, 10).empty());
  must(host.allocator.confirm(minimum.id));
  EXPECT_EQ(host.allocator.next_wake_up(), 0);
  host.settle();
  EXPECT_EQ(host.count(app), 5);
}

TEST_F(Gangs, AreWithdrawnWholeWhenOneOfTheirNodesFails) {
  submit(2, 8, {2});
  const ProposalId proposal = host.allocator.decide(0, 10).front().id;
  EXPECT_TRUE(host.set_state(1, NodeState::kLost).empty());
  EXPECT_FALSE(host.allocator.confirm(proposal));
  EXPECT_EQ(host.allocator.queue_usage(kRootQueue, kNoLabel), units(0));
}

}  // namespace
}  // namespace capsched::test
