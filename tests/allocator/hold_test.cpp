// Room is held for a gang that smaller containers keep overtaking.
#include <gmock/gmock.h>

#include "tests/allocator/timed_host.hpp"

namespace capsched::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Queue a fills four nodes with containers of 40 seconds. One ends on each node every 5 seconds.
class Holds : public testing::Test {
 protected:
  Holds() {
    for (int node = 0; node < 4; ++node) host.stagger(stream, node, 40);
    host.pass(45);
  }

  AppId held_gang() {
    const AppId gang = host.submit("b", "bob", whole_nodes(2, TopologyMode::kHard));
    EXPECT_TRUE(host.holds_within(15));
    return gang;
  }

  // Lets the held nodes drain, and returns the gang's proposal unsettled.
  ProposalId proposal_for(AppId gang) {
    for (const RunningContainer& container : must(host.allocator.containers(stream))) {
      if (host.held().contains(static_cast<int>(container.spec.node)))
        must(host.allocator.release(container.id));
    }
    const std::span<const Proposal> proposals = host.allocator.decide(host.now += kOneSecond, 1);
    EXPECT_THAT(proposals, ElementsAre(testing::Field(&Proposal::app, gang)));
    return proposals.empty() ? ProposalId{} : proposals.front().id;
  }

  TimedHost host{4, {{"a", 16}, {"b", 16}}};
  AppId stream = host.stream("a", 40);
};

TEST_F(Holds, StartAGangUnderAStream) {
  const AppId gang = held_gang();
  const Placement held = host.held();
  ASSERT_TRUE(host.starts_within(40, gang));
  EXPECT_EQ(host.placement(gang), held);
  EXPECT_THAT(host.allocator.holds(), IsEmpty());
  EXPECT_EQ(host.count(stream), 16);
}

TEST_F(Holds, AreNotMadeWithoutPatience) {
  AllocatorSnapshot snapshot = host.allocator.snapshot();
  snapshot.settings.patience = 0;
  host.allocator = must(Allocator::restore(snapshot));
  const AppId gang = host.submit("b", "bob", whole_nodes(2));
  EXPECT_FALSE(host.holds_within(120));
  EXPECT_EQ(host.count(gang), 0);
}

TEST_F(Holds, ExplainBothSides) {
  const AppId gang =
      host.submit("b", "bob", {.size = units(2), .count = 8, .gang = GangSpec{8, TopologyMode::kHard, 1}});
  ASSERT_TRUE(host.holds_within(15));
  host.pass(20);
  ASSERT_EQ(host.idle(), 8);
  const Wait own = host.wait(gang);
  EXPECT_THAT(
      std::tie(own.cause, own.needed, own.used, own.limit, own.domain),
      testing::FieldsAre(WaitCause::kHoldingRoom, 8, 4, 2, Host::node_spec(host.held().begin()->first).rack));
  const Wait other = host.wait(stream);
  EXPECT_EQ(other.cause, WaitCause::kHeldForGang);
  EXPECT_EQ(other.queue, host.queue("b"));
  EXPECT_THAT(other.apps, ElementsAre(gang));
}

TEST_F(Holds, OutlastARejectedProposal) {
  const AppId gang = held_gang();
  const Placement held = host.held();
  must(host.allocator.reject(proposal_for(gang)));
  host.settle(host.now);
  EXPECT_EQ(host.held(), held);
  EXPECT_EQ(host.idle(), 16);
  // The end of its back-off is enough, with no news.
  host.settle(host.now + kOneSecond);
  EXPECT_EQ(host.placement(gang), held);
}

TEST_F(Holds, MoveWhenANodeIsLost) {
  const AppId gang = held_gang();
  const Millis since = host.allocator.holds().at(0).since;
  const int lost = host.held().begin()->first;
  host.set_state(lost, NodeState::kUnhealthy);
  EXPECT_EQ(host.held(), (Placement{{lost + 1, 1}}));
  host.pass(1);
  EXPECT_EQ(host.held(), (Placement{{2 - lost, 1}, {3 - lost, 1}}));
  EXPECT_EQ(host.allocator.holds().at(0).since, since);
  EXPECT_TRUE(host.starts_within(40, gang));
}

TEST_F(Holds, OutlastNewQueues) {
  const AppId gang = held_gang();
  const Placement held = host.held();
  host.set_queues({{"c", 0}, {"b", 16}, {"a", 16}});
  EXPECT_EQ(host.held(), held);
  ASSERT_TRUE(host.starts_within(40, gang));
  EXPECT_EQ(host.placement(gang), held);
}

TEST_F(Holds, EndWithTheirAsk) {
  const AppId gang = held_gang();
  host.pass(20);
  ASSERT_GT(host.idle(), 0);
  must(host.allocator.set_ask(gang, {}, {.size = units(8)}));
  host.pass(1);
  EXPECT_EQ(host.idle(), 0);
}

TEST_F(Holds, GiveWayToAGuaranteeBeyondTheirOwn) {
  host.set_queues({{"a", 16}, {"b", 4}, {"c", 12}});
  host.settings.protected_leaves = {host.queue("a")};
  must(host.allocator.set_ask(stream, {}, {.size = units(1), .count = 1000}));
  host.submit("b", "bob", whole_nodes(2));
  ASSERT_TRUE(host.holds_within(15));
  host.pass(20);
  const AppId entitled = host.submit("c", "cat", {.size = units(4), .count = 1});
  host.pass(3);
  ASSERT_EQ(host.count(entitled), 0);
  host.preempts = true;
  EXPECT_TRUE(host.starts_within(3, entitled));
  EXPECT_THAT(host.kills, IsEmpty());
}

TEST(Hold, DoesNotTakeRoomThatPreemptionHasCleared) {
  TimedHost host(1, {{"a", 0}, {"b", 4}, {"c", 0}});
  const AppId stream = host.submit("a", "ann", {.size = units(1), .count = 1000});
  host.settle();
  host.settings = {.wait_before_kill = 0, .share_per_round = 1};
  const AppId entitled = host.submit("b", "bob", {.size = units(4), .count = 1});
  must(host.allocator.preempt(0, host.settings));
  ASSERT_THAT(must(host.allocator.preempt(1, host.settings)).kills, testing::SizeIs(4));
  host.submit("c", "cat", {.size = units(4), .count = 1, .gang = GangSpec{1}});
  // The host turns the claim down until the rest of the node is held.
  while (host.allocator.holds().empty()) {
    ASSERT_LT(host.now += kOneSecond, 30 * kOneSecond);
    host.finish(stream, 1);
    for (const Proposal& proposal : host.allocator.decide(host.now, 16))
      must(proposal.app == entitled ? host.allocator.reject(proposal.id)
                                    : host.allocator.confirm(proposal.id));
  }
  EXPECT_TRUE(host.starts_within(6, entitled));
}

TEST(Hold, ChoosesTheDomainThatClearsSoonest) {
  TimedHost host(6, {{"a", 24}, {"b", 24}});
  const AppId slow = host.submit("a", "ann", {.size = units(1)});
  const AppId stream = host.stream("a", 16);
  host.adopt_for(300, {slow, {}, NodeId{0}, units(1)});
  host.pass(300);
  for (const RunningContainer& container : must(host.allocator.containers(stream)))
    must(host.allocator.release(container.id));
  for (const int node : {0, 4}) host.adopt_for(300, {slow, {}, id_at<NodeId>(node), units(8)});
  for (const int node : {1, 2, 3, 5}) host.stagger(stream, node, 16);
  const AppId gang = host.submit("b", "bob", whole_nodes(2, TopologyMode::kHard));
  ASSERT_TRUE(host.holds_within(15));
  EXPECT_EQ(host.held(), (Placement{{2, 1}, {3, 1}}));
  EXPECT_TRUE(host.starts_within(16, gang));
}

TEST(Hold, KeepsRoomUnderAQueuesMaxAndAUsersLimit) {
  for (const TestQueue& queue :
       {TestQueue{"a", 8, 8}, TestQueue{.path = "a", .min = 8, .user_limit_factor = 1}}) {
    TimedHost host(8, {queue});
    const AppId gang = host.submit("a", "ann", {.size = units(1)});
    const AppId stream = host.stream("a", 40, "ann");
    host.stagger(stream, 0, 40);
    host.pass(45);
    must(host.allocator.set_ask(gang, {}, {.size = units(1), .count = 6, .gang = GangSpec{6}}));
    ASSERT_TRUE(host.holds_within(15));
    host.pass(15);
    EXPECT_EQ(host.wait(stream).cause, WaitCause::kHeldForGang);
    EXPECT_TRUE(host.starts_within(25, gang));
  }
}

/// The gang needs both nodes, and one has a container that never ends.
class StuckHold : public testing::Test {
 protected:
  StuckHold() {
    host.adopt(host.submit("a", "service", {.size = units(1)}), 0, units(1));
    host.stagger(stream, 1, 8);
  }

  TimedHost host{2, {{"a", 0}, {"b", 16}}};
  AppId stream = host.stream("a", 8);
};

TEST_F(StuckHold, IsLetGoAndIdlesRoomForABoundedTime) {
  host.submit("b", "bob", whole_nodes(2));
  ASSERT_TRUE(host.holds_within(15));
  EXPECT_TRUE(host.pass_until(200, [&] { return host.allocator.holds().empty(); }));
  host.pass(1);
  for (int second = 0; second < 600; ++second, host.pass(1)) ASSERT_EQ(host.idle(), 0) << second;
}

TEST_F(StuckHold, IsNotMadeBehindAContainerTwiceAsOldAsAnySeen) {
  host.pass(61);
  const AppId gang = host.submit("b", "bob", whole_nodes(2));
  EXPECT_FALSE(host.holds_within(200));
  EXPECT_EQ(host.wait(gang).cause, WaitCause::kGangDoesNotFit);
}

TEST(Hold, StartsGangsThatKeepEachOthersShareTooLow) {
  TimedHost host(4, {{.path = "a", .min = 32, .user_limit_factor = 1, .minimum_user_limit_percent = 25}});
  const AskSpec gang{.size = units(1), .count = 24, .gang = GangSpec{24}};
  const AppId first = host.submit("a", "ann", gang);
  const AppId second = host.submit("a", "bob", gang);
  host.pass(1);
  ASSERT_EQ(host.wait(first).cause, WaitCause::kUserLimit);
  ASSERT_TRUE(host.starts_within(15, first));
  EXPECT_EQ(host.count(second), 0);
  must(host.allocator.remove_app(first));
  EXPECT_TRUE(host.starts_within(1, second));
}

TEST(Hold, NeverPassesTheHighestUserLimit) {
  TimedHost host(4, {{.path = "a", .min = 16, .user_limit_factor = 1, .minimum_user_limit_percent = 25}});
  const AppId gang = host.submit("a", "ann", {.size = units(1), .count = 18, .gang = GangSpec{18}});
  EXPECT_FALSE(host.starts_within(120, gang));
  EXPECT_EQ(host.wait(gang).cause, WaitCause::kUserLimit);
}

}  // namespace
}  // namespace capsched::test
