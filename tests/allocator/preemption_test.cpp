#include <gmock/gmock.h>

#include "tests/allocator/preemption_host.hpp"

namespace capsched::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

AskSpec rack_gang_of(std::int64_t count) {
  return {.size = units(8), .count = count, .gang = GangSpec{count, TopologyMode::kHard, 1}};
}

/// Queue a, with a quarter of the guarantee, has filled all 64 units.
class Preemption : public testing::Test {
 protected:
  Preemption() { host.settle(); }

  /// Runs rounds up to the first that kills, and decides nothing after that one.
  PreemptionRound first_kills() {
    for (int rounds = 0; rounds < 20; ++rounds, host.settle(host.now)) {
      if (PreemptionRound round = host.round(); !round.kills.empty()) return round;
    }
    return {};
  }

  PreemptingHost host{8, {{"a", 16}, {"b", 48}}};
  AppId hog = host.run("a", {.size = units(1), .count = 100});
};

TEST_F(Preemption, RestoresAGuaranteeUpToTheDeadZone) {
  const AppId late = host.run("b", {.size = units(1), .count = 100});
  EXPECT_THAT(host.converge(), SizeIs(47));
  EXPECT_EQ(host.count(late), 47);
  host.settings.dead_zone = 0;
  EXPECT_THAT(host.converge(), SizeIs(1));
  EXPECT_EQ(host.count(hog), 16);
}

TEST_F(Preemption, PacesItsNoticesAndWaitsBeforeItKills) {
  host.run("b", {.size = units(1), .count = 100});
  const PreemptionRound first = host.round();
  ASSERT_THAT(first.notices, SizeIs(7));
  EXPECT_EQ(first.notices[0].kill_at, 18'000);
  EXPECT_THAT(first_kills().kills, SizeIs(7));
  EXPECT_EQ(host.now, 18'000);
}

TEST_F(Preemption, ObservesWithoutActing) {
  host.settings.observe_only = true;
  const AppId late = host.run("b", {.size = units(8), .count = 1});
  EXPECT_THAT(host.round().notices, SizeIs(7));
  EXPECT_THAT(first_kills().kills, IsEmpty());
  EXPECT_EQ(host.count(late), 0);
}

TEST_F(Preemption, LeavesAProtectedQueueAlone) {
  host.settings.protected_leaves = {host.queue("a")};
  host.run("b", {.size = units(1), .count = 100});
  EXPECT_THAT(host.converge(), IsEmpty());
}

TEST_F(Preemption, ClearsOneRackForAGang) {
  const AppId gang = host.run("b", rack_gang_of(2));
  EXPECT_THAT(host.converge(), SizeIs(16));
  EXPECT_EQ(host.placement(gang), (Placement{{0, 1}, {1, 1}}));
}

TEST_F(Preemption, ClearsRacksForSubgroups) {
  host.set_state(0, NodeState::kSilent);
  const AppId gang =
      host.run("b", {.size = units(8), .count = 4, .gang = GangSpec{4, TopologyMode::kHard, 3, 2, 1}});
  EXPECT_THAT(host.converge(), SizeIs(32));
  EXPECT_EQ(host.placement(gang), (Placement{{4, 1}, {5, 1}, {6, 1}, {7, 1}}));
}

TEST_F(Preemption, GivesNoNoticeForAGangThatCannotFit) {
  host.run("b", rack_gang_of(3));
  const PreemptionRound round = host.round();
  EXPECT_THAT(round.notices, IsEmpty());
  EXPECT_FALSE(round.next);
}

TEST_F(Preemption, HoldsTheRoomThatVictimsGiveUp) {
  const AppId large = host.run("b", {.size = units(8), .count = 1});
  for (const Victim& victim : host.round().notices) must(host.allocator.release(victim.container.id));
  host.settle(host.now);
  EXPECT_EQ(host.count(hog), 57);
  EXPECT_THAT(host.converge(), SizeIs(1));
  EXPECT_EQ(host.count(large), 1);
}

TEST_F(Preemption, SaysWhoWaitsForIt) {
  const AppId large = host.run("b", {.size = units(4), .count = 1});
  const std::vector<Victim> notices = host.round().notices;
  const Wait own = host.wait(large);
  EXPECT_EQ(own.cause, WaitCause::kPreempting);
  EXPECT_THAT((std::vector{own.needed, own.used, own.limit}), testing::ElementsAre(1, 4, 18'000));
  EXPECT_EQ(host.wait(hog).cause, WaitCause::kNodesFull);

  const AppId pair =
      host.run("a", {.size = units(1), .count = 2, .gang = GangSpec{2, TopologyMode::kHard, 1}});
  must(host.allocator.release(notices.at(0).container.id));
  EXPECT_EQ(host.wait(pair).cause, WaitCause::kGangDoesNotFit);
  must(host.allocator.release(notices.at(1).container.id));
  host.settle(host.now);
  EXPECT_EQ(host.wait(pair).cause, WaitCause::kRoomHeld);
  const Wait other = host.wait(hog);
  EXPECT_EQ(other.cause, WaitCause::kRoomHeld);
  EXPECT_EQ(other.queue, host.queue("b"));
  EXPECT_THAT((std::vector{other.needed, other.used}), testing::ElementsAre(1024, 2048));
}

TEST_F(Preemption, LetsGoWhenNoNoticeMayBeGiven) {
  host.run("b", {.size = units(8), .count = 1});
  EXPECT_THAT(host.round().held, SizeIs(1));
  host.settings.share_per_round = 0;
  const PreemptionRound round = host.round();
  EXPECT_THAT(round.held, IsEmpty());
  EXPECT_THAT(round.reprieved, SizeIs(7));
  EXPECT_FALSE(round.next);
}

TEST_F(Preemption, HoldsTheRoomThroughARejection) {
  const AppId large = host.run("b", {.size = units(8), .count = 1});
  ASSERT_THAT(first_kills().kills, SizeIs(8));
  must(host.allocator.reject(host.allocator.decide(host.now, 1)[0].id));
  host.settle(host.now);
  EXPECT_EQ(host.count(hog), 56);
  host.settle(host.now + 10);
  EXPECT_EQ(host.count(large), 1);
}

TEST_F(Preemption, ReprievesVictimsWhenTheDemandGoes) {
  const AppId late = host.run("b", {.size = units(4), .count = 1});
  EXPECT_THAT(host.round().notices, SizeIs(4));
  must(host.allocator.remove_app(late));
  EXPECT_THAT(host.round().reprieved, SizeIs(4));
  EXPECT_THAT(host.converge(), IsEmpty());
}

TEST_F(Preemption, MovesOnFromANodeThatStartsDecommissioning) {
  const AppId late = host.run("b", {.size = units(4), .count = 1});
  const int node = static_cast<int>(host.round().notices.at(0).container.spec.node);
  host.set_state(node, NodeState::kDecommissioning);
  EXPECT_THAT(host.converge(), SizeIs(4));
  EXPECT_EQ(host.placement(hog).at(node), 8);
  EXPECT_EQ(host.count(late), 1);
}

TEST_F(Preemption, RefusesBadSettings) {
  EXPECT_FALSE(host.allocator.preempt(0, {.wait_before_kill = -1}));
  EXPECT_FALSE(host.allocator.preempt(0, {.dead_zone = -1}));
  EXPECT_FALSE(host.allocator.preempt(0, {.protected_leaves = {QueueId{9}}}));
  EXPECT_FALSE(host.allocator.preempt(0, {.within_leaves = LeafPreemption{.minimum_usage = -1}}));
  EXPECT_FALSE(host.allocator.preempt(0, {.within_leaves = LeafPreemption{.exempt_leaves = {kRootQueue}}}));
}

TEST(PreemptionVictims, AGangKeepsItsMinimumOrGoesWhole) {
  PreemptingHost host(1, {{"a", 0}, {"b", 8}});
  const AppId gang = host.run("a", {.size = units(1), .count = 8, .gang = GangSpec{6}});
  host.settle();
  host.run("b", {.size = units(1), .count = 2});
  host.converge();
  EXPECT_EQ(host.count(gang), 6);
  host.run("b", {.size = units(1), .count = 1});
  host.converge();
  EXPECT_EQ(host.count(gang), 0);
}

TEST(PreemptionVictims, AGangStaysIfItsQueueNeedsPartOfIt) {
  PreemptingHost host(1, {{"a", 2}, {"b", 6}});
  host.run("a", {.size = units(1), .count = 8, .gang = GangSpec{8}});
  host.settle();
  host.run("b", {.size = units(1), .count = 2});
  EXPECT_THAT(host.converge(), IsEmpty());
}

TEST(PreemptionVictims, BorrowersOfALabelGoFirst) {
  PreemptingHost host(2, {{"a", 0}, {"b", 16}});
  for (const int node : {0, 1}) {
    NodeSpec spec = Host::node_spec(node);
    spec.label = LabelId{1};
    host.set_node(node, spec);
  }
  must(host.allocator.set_exclusive(LabelId{1}, false));
  const AppId borrower = host.run("a", {.size = units(4), .count = 1});
  host.settle();
  for (int app = 0; app < 3; ++app) host.run("a", {.size = units(4), .label = LabelId{1}, .count = 1});
  host.settle();
  host.run("b", {.size = units(4), .label = LabelId{1}, .count = 1});
  const std::vector<Victim> notices = host.round().notices;
  ASSERT_THAT(notices, SizeIs(1));
  EXPECT_EQ(notices[0].container.spec.app, borrower);
}

TEST(PreemptionVictims, AmsGoLast) {
  PreemptingHost host(2, {{"a", 0}, {"b", 16}});
  const AppId hog = host.run("a", {.size = units(8), .count = 1});
  host.settle();
  const ContainerId am = must(host.allocator.adopt({hog, kMasterKey, NodeId{1}, units(8)}));
  host.run("b", {.size = units(8), .count = 2});
  const std::vector<Victim> kills = host.converge();
  ASSERT_THAT(kills, SizeIs(2));
  EXPECT_EQ(kills[1].container.id, am);
}

TEST(PreemptionVictims, ASiblingGivesWayUnderAParentsMax) {
  PreemptingHost host(4, {{"p", 8, 8}, {"p.a", 4}, {"p.b", 4}, {"c", 8}});
  const AppId sibling = host.run("p.a", {.size = units(1), .count = 20});
  const AppId cousin = host.run("c", {.size = units(1), .count = 16});
  host.settle();
  const AppId late = host.run("p.b", {.size = units(1), .count = 20});
  EXPECT_THAT(host.converge(), SizeIs(4));
  EXPECT_THAT((std::vector{host.count(sibling), host.count(cousin), host.count(late)}),
              testing::ElementsAre(4, 16, 4));
}

}  // namespace
}  // namespace capsched::test
