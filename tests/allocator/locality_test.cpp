// Node and rack preferences, on 8 nodes whose heartbeats come 100 ms apart.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

const std::string kFirstRack = "/pod/spine0/rack0";

class Preferring : public testing::Test {
 protected:
  Preferring() {
    must(host_.allocator.set_locality_delay({.node = 2, .rack_additional = 3, .heartbeat = 800}));
  }

  static AskSpec at_n1(std::int64_t count, bool relax = true) {
    return {.size = units(4),
            .count = count,
            .prefer = Preferences{{{"n1", count}}, {{kFirstRack, {count, relax}}}, relax}};
  }

  Host host_{8, {{"a", 64}}};
};

TEST_F(Preferring, TakesItsNodeAtOnceThenItsRackThenAnyNode) {
  const AppId app = host_.submit("a", "u", at_n1(6));
  host_.settle(0);
  EXPECT_EQ(host_.placement(app), (Placement{{1, 2}}));
  EXPECT_EQ(host_.allocator.next_wake_up(), 200);
  host_.settle(199);
  const Wait wait = host_.wait(app);
  EXPECT_EQ(std::tuple(wait.cause, wait.used, wait.limit), std::tuple(WaitCause::kLocalityDelay, 199, 200));
  host_.settle(200);
  EXPECT_EQ(host_.count(app), 3) << "a container in the rack restarts the wait";
  host_.settle(400);
  EXPECT_EQ(host_.placement(app), (Placement{{0, 2}, {1, 2}}));
  host_.settle(899);
  EXPECT_EQ(host_.allocator.next_wake_up(), 900);
  host_.settle(900);
  EXPECT_EQ(host_.count(app), 6);
  EXPECT_EQ(host_.allocator.next_wake_up(), std::nullopt);
}

TEST_F(Preferring, EachContainerPlacedMeanwhileIsAMissedHeartbeat) {
  host_.load({{0, 8}, {1, 8}});
  const AppId app = host_.submit("a", "u", at_n1(6));
  const AppId later = host_.submit("a", "u", {.size = units(4), .count = 100});
  host_.settle(0);
  EXPECT_EQ(host_.count(later), 6) << "five while the first waits, and the last that is left";
  EXPECT_EQ(host_.count(app), 6);
}

TEST_F(Preferring, OnceAnyNodeWillDoTheRackRestartsTheWaitOnlyAsOftenAsItHeartbeats) {
  must(host_.allocator.set_locality_delay({.node = 2, .rack_additional = 0, .heartbeat = 800}));
  const AppId app = host_.submit(
      "a", "u", {.size = units(1), .count = 9, .prefer = Preferences{.racks = {{kFirstRack, {9}}}}});
  host_.settle(0);
  host_.settle(200);
  EXPECT_EQ(host_.count(app), 4) << "the rack has one node in four";
}

TEST_F(Preferring, WithoutTheResetTheRackFillsAtOnce) {
  must(host_.allocator.set_locality_delay({2, 3, false, 800}));
  const AppId app = host_.submit("a", "u", at_n1(6));
  host_.settle(0);
  host_.settle(200);
  EXPECT_EQ(host_.count(app), 4);
}

TEST_F(Preferring, ByDefaultWaitsLongerTheMoreItAsksAndNames) {
  must(host_.allocator.set_locality_delay({.heartbeat = 800}));
  host_.load({{0, 8}, {1, 8}});
  const AppId app = host_.submit("a", "u", at_n1(12));
  host_.settle(0);
  EXPECT_EQ(host_.wait(app).limit, 300) << "12 containers x 2 places / 8 nodes = 3 heartbeats";
}

TEST_F(Preferring, WithoutRelaxingWaitsForItsNodeAndHoldsUpNobody) {
  const ContainerId in_the_way = host_.adopt(host_.submit("a", "u", {.size = units(1)}), 1, units(8));
  const AppId app = host_.submit("a", "u", at_n1(1, false));
  const AppId later = host_.submit("a", "u", {.size = units(1), .count = 3});
  host_.settle(0);
  host_.settle(1'000'000);
  EXPECT_EQ(host_.count(later), 3);
  EXPECT_EQ(host_.wait(app).cause, WaitCause::kPreferredNodesFull);
  EXPECT_EQ(host_.wait(app).limit, 1);
  must(host_.allocator.release(in_the_way));
  host_.settle(1'000'000);
  EXPECT_EQ(host_.placement(app), (Placement{{1, 1}}));
}

TEST_F(Preferring, OnlyAConfirmedProposalLowersTheCounts) {
  const AppId app = host_.submit("a", "u", at_n1(2));
  const std::span<const Proposal> proposals = host_.allocator.decide(0, 2);
  ASSERT_EQ(proposals.size(), 2);
  EXPECT_EQ(proposals[0].locality, Locality::kNode);
  must(host_.allocator.set_ask(app, {}, at_n1(2)));
  EXPECT_EQ(host_.allocator.snapshot().apps[0].asks[0].spec.prefer, at_n1(2).prefer);
  must(host_.allocator.confirm(proposals[0].id));
  must(host_.allocator.reject(proposals[1].id));
  EXPECT_EQ(host_.allocator.snapshot().apps[0].asks[0].spec.prefer, at_n1(1).prefer);
}

TEST_F(Preferring, RefusesBadCountsGangsAndHeartbeats) {
  const AppId app = host_.submit("a", "u", {.size = units(1)});
  AskSpec ask = at_n1(1);
  ask.gang = GangSpec{1};
  EXPECT_EQ(host_.allocator.set_ask(app, {}, ask).error().message, "a gang cannot prefer nodes or racks");
  ask = {.size = units(1), .prefer = Preferences{.nodes = {{"n1", -1}}}};
  EXPECT_THAT(host_.allocator.set_ask(app, {}, ask).error().message, testing::HasSubstr("node n1 is -1"));
  ask.prefer = Preferences{.racks = {{"/r", {-2}}}};
  EXPECT_THAT(host_.allocator.set_ask(app, {}, ask).error().message, testing::HasSubstr("rack /r is -2"));
  EXPECT_FALSE(host_.allocator.set_locality_delay({.heartbeat = -1}));
}

TEST(LocalityDelay, AnAskThatRulesOutPartOfARackWakesForRoomInAnother) {
  Host host(4, {{"a", 64}});
  host.load({{0, 8}, {3, 8}});
  const AppId other = host.submit("a", "v", {.size = units(8)});
  host.adopt(other, 2, units(8));
  const Preferences prefer{.nodes = {{"n0", 1}}, .racks = {{kFirstRack, {1, false}}}};
  const AppId app = host.submit("a", "u", {.size = units(1), .count = 1, .prefer = prefer});
  host.settle(0);
  host.settle(60'000);
  EXPECT_EQ(host.wait(app).cause, WaitCause::kPreferredNodesFull);
  host.finish(other, 1);
  host.settle(61'000);
  EXPECT_EQ(host.placement(app), (Placement{{2, 1}}));
}

TEST(LocalityDelay, RoomInARackGoesToThoseWhoWaitForItInTheirOrder) {
  Host host(4, {{"a", 64}});
  host.load({{1, 8}});
  const AppId other = host.submit("a", "v", {.size = units(8)});
  host.adopt(other, 0, units(8));
  const Preferences prefer{.racks = {{kFirstRack, {1, true}}}, .relax = false};
  std::vector<AppId> apps(5);
  for (AppId& app : apps) app = host.submit("a", "u", {.size = units(4), .count = 1, .prefer = prefer});
  host.settle(0);
  host.settle(60'000);
  must(host.allocator.set_app(apps[0], {.queue = host.queue("a"), .user = "u", .runnable = false}));
  must(host.allocator.set_app(apps[4], {.queue = host.queue("a"), .user = "u", .priority = 1}));
  host.settle(60'001);
  host.finish(other, 1);
  host.settle(61'000);
  for (std::size_t at = 0; at < apps.size(); ++at)
    EXPECT_EQ(host.count(apps[at]), at == 1 || at == 4 ? 1 : 0) << at;
}

}  // namespace
}  // namespace capsched::test
