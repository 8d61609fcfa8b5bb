// When it predicts Hadoop, the allocator departs from its own order of asks.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

AskSpec endless(Amount size, LabelId label = kNoLabel) {
  return {.size = units(size), .label = label, .count = 1000};
}

// Queue a has this min and max, and b the rest of the guarantee. Returns how b fares.
std::pair<int, WaitCause> behind_capped_queue(Amount min, const Resources& max, bool predicts_hadoop) {
  Host host(8, {{"a"}, {"b"}}, Calculator::kDominant, predicts_hadoop);
  must(host.allocator.set_limits(
      kNoLabel,
      std::vector<QueueLimits>{{units(64), units(64)}, {units(min), max}, {units(64 - min), units(64)}}));
  host.submit("a", "ann", endless(1));
  const AppId behind = host.submit("b", "bob", endless(1));
  host.settle();
  return {host.count(behind), host.wait(behind).cause};
}

TEST(HeadOfLineBlocking, KeepTheirLastRoomOnlyWhenPredictingHadoop) {
  const Resources three_gib_to_spare{44032, 40};
  EXPECT_EQ(behind_capped_queue(62, three_gib_to_spare, false), std::pair(24, WaitCause::kNodesFull));
  EXPECT_EQ(behind_capped_queue(62, three_gib_to_spare, true), std::pair(21, WaitCause::kRoomKept));
}

TEST(HeadOfLineBlocking, StallTheLabelOnlyWhenPredictingHadoop) {
  const Resources lopsided{8192, 60};
  EXPECT_EQ(behind_capped_queue(32, lopsided, false), std::pair(56, WaitCause::kNodesFull));
  EXPECT_EQ(behind_capped_queue(32, lopsided, true), std::pair(8, WaitCause::kStalled));
}

TEST(HeadOfLineBlocking, AnApplicationThatTheLeafHasNoRoomForStopsTheLaterOnes) {
  for (const bool predicts : {false, true}) {
    Host host(4, {{"a", 4, 11}}, Calculator::kMemoryOnly, predicts);
    const AppId large = host.submit("a", "ann", endless(4));
    const AppId small = host.submit("a", "ann", endless(1));
    host.settle();
    EXPECT_EQ(host.count(large), 2);
    EXPECT_EQ(host.count(small), predicts ? 0 : 3);
    EXPECT_EQ(host.wait(small).cause, predicts ? WaitCause::kRoomKept : WaitCause::kQueueMaximum);
  }
}

TEST(HeadOfLineBlocking, TheLastRoomOfAParentIsKeptForTheChildWhoseTurnItIs) {
  Host host(4, {{"p", 10, 10}, {"p.big", 9}, {"p.small", 1}, {"other", 22}}, Calculator::kMemoryOnly, true);
  const AppId small = host.submit("p.small", "bob", {.size = units(1), .count = 1});
  host.settle();
  const AppId large = host.submit("p.big", "ann", endless(5));
  must(host.allocator.set_ask(small, {}, endless(1)));
  host.settle();
  EXPECT_EQ(host.count(large), 1);
  EXPECT_EQ(host.count(small), 1);
  const Wait wait = host.wait(small);
  EXPECT_EQ(std::tuple(wait.cause, wait.ahead, wait.queue),
            std::tuple(WaitCause::kRoomKept, host.queue("p.big"), host.queue("p")));
  EXPECT_EQ(std::tuple(wait.needed, wait.used, wait.limit), std::tuple(5 * 1024, 6 * 1024, 10 * 1024));

  must(host.allocator.set_ask(large, {}, {.size = units(5), .count = 0}));
  host.settle();
  EXPECT_EQ(host.count(small), 5);
}

// One leaf, "a". As in a real cluster, no max is above the total.
Host whole_cluster(Millis patience = 0, const std::optional<NodeSpec>& fifth_node = {}) {
  Host host(4, {{"a"}}, Calculator::kMemoryOnly, true, patience);
  if (fifth_node) host.set_node(4, *fifth_node);
  const Resources total = host.allocator.label_total(kNoLabel);
  must(host.allocator.set_limits(kNoLabel, std::vector<QueueLimits>(2, {total, total})));
  return host;
}

TEST(Reservations, CloseTheirNodesAndCountAsUsed) {
  for (const int wanted : {5, 100}) {
    Host host = whole_cluster();
    const AppId large = host.submit("a", "ann", {.size = units(5), .count = wanted});
    const AppId small = host.submit("a", "ann", endless(1));
    host.settle();
    EXPECT_EQ(host.count(large), 4);
    EXPECT_EQ(host.count(small), wanted == 5 ? 7 : 2);
    EXPECT_EQ(host.wait(small).cause, WaitCause::kNodesReserved);
    EXPECT_EQ(host.allocator.queue_usage(kRootQueue, kNoLabel), units(wanted == 5 ? 27 : 22));
  }
}

TEST(Reservations, EndWithAContainerOrWithTheirAsk) {
  for (const bool container_ends : {false, true}) {
    Host host = whole_cluster(5'000);
    const AppId large = host.submit("a", "ann", endless(5));
    const AppId small = host.submit("a", "ann", {.size = units(1), .count = 7});
    host.settle(0);
    EXPECT_EQ(host.count(small), 2);
    if (container_ends) {
      host.finish(small, 1);
    } else {
      must(host.allocator.set_ask(large, {}, {.size = units(5), .count = 0}));
    }
    host.settle(1);
    EXPECT_EQ(host.count(small), container_ends ? 6 : 7);
  }
}

TEST(Reservations, SpareNodesThatAreTooSmall) {
  Host host = whole_cluster(0, NodeSpec{.name = "small", .capacity = units(4)});
  host.submit("a", "ann", endless(5));
  const AppId small = host.submit("a", "ann", endless(1));
  host.settle();
  EXPECT_GT(host.placement(small)[4], 0);
}

TEST(Reservations, AreNamedWhereOnlyTheyPassALimit) {
  Host host(4, {{.path = "a", .min = 22, .user_limit_factor = 1}, {.path = "b", .max = 20}},
            Calculator::kMemoryOnly, true);
  const AppId large = host.submit("a", "ann", endless(5));
  host.submit("b", "bob", endless(1));
  host.settle();
  EXPECT_EQ(host.count(large), 4);
  EXPECT_EQ(host.wait(large).cause, WaitCause::kNodesReserved) << "20 units run, and the limit is 22";
}

TEST(HeadOfLineBlocking, WhatHadoopWouldNotLetWaitIsInNobodysWay) {
  Host host(4, {{.path = "a", .min = 4, .max = 6, .capability = {{kGpus, 0}}}}, Calculator::kMemoryOnly,
            true);
  host.submit("a", "ann", {.size = units(7), .count = 2, .gang = GangSpec{.min = 2}});
  host.submit("a", "ann", {.size = units(7, 1), .count = 1});
  host.submit("a", "ann", {.size = units(9), .count = 1});
  const AppId small = host.submit("a", "ann", endless(1));
  host.settle();
  EXPECT_EQ(host.count(small), 6);
}

TEST(HeadOfLineBlocking, AUserOverItsLimitIsInTheWayOnlyOnALabel) {
  for (const LabelId label : {kNoLabel, LabelId{1}}) {
    Host host(2, {{.path = "a", .min = 4, .max = 11, .user_limit_factor = 1}}, Calculator::kMemoryOnly, true);
    for (const int node : {0, 1}) {
      NodeSpec spec = Host::node_spec(node);
      spec.label = label;
      host.set_node(node, spec);
    }
    const AppId large = host.submit("a", "ann", endless(7, label));
    const AppId small = host.submit("a", "bob", endless(1, label));
    host.settle();
    EXPECT_EQ(host.count(large), 1);
    EXPECT_EQ(host.count(small), label == kNoLabel ? 4 : 0);
  }
}

TEST(Heartbeats, ALaterApplicationGetsTheHeartbeatsOfNodesThatTheFirstBlacklists) {
  for (const bool predicts : {false, true}) {
    Host host(4, {{"a", 4, 12}}, Calculator::kMemoryOnly, predicts);
    const AppId first = host.submit("a", "ann", endless(1));
    must(host.allocator.set_app(first, {.queue = host.queue("a"), .user = "ann", .blacklist = {"n3"}}));
    const AppId second = host.submit("a", "ann", endless(1));
    host.settle();
    EXPECT_EQ(host.count(first), predicts ? 9 : 12);
    EXPECT_EQ(host.placement(second), predicts ? (Placement{{3, 3}}) : Placement{});
  }
}

TEST(Heartbeats, AnAskForOneNodeWaitsForItWhileOthersGoAhead) {
  for (const bool predicts : {false, true}) {
    Host host(4, {{"a", 4, 10}}, Calculator::kMemoryOnly, predicts);
    const Preferences only_last{
        .nodes = {{"n3", 9}}, .racks = {{"/pod/spine0/rack1", {9, false}}}, .relax = false};
    const AppId strict = host.submit("a", "ann", {.size = units(1), .count = 9, .prefer = only_last});
    const AppId other = host.submit("a", "ann", endless(1));
    host.settle();
    EXPECT_EQ(host.count(strict), predicts ? 7 : 8);
    EXPECT_EQ(host.count(other), predicts ? 3 : 2);
  }
}

TEST(Heartbeats, FewerContainersThanNodesGoWhereTheyPrefer) {
  Host host(8, {{"a", 64}}, Calculator::kMemoryOnly, true);
  const Preferences last{.nodes = {{"n7", 2}}, .racks = {{"/pod/spine1/rack3", {2}}}};
  const AppId app = host.submit("a", "ann", {.size = units(1), .count = 2, .prefer = last});
  host.submit("a", "bob", {.size = units(2), .count = 2});
  host.settle();
  EXPECT_EQ(host.placement(app), (Placement{{7, 2}}));
}

TEST(Heartbeats, ANodeThatAllBlacklistChangesNoOrder) {
  Host host(2, {{"a", 4}}, Calculator::kMemoryOnly, true);
  std::vector<AppId> apps;
  while (apps.size() < 100) {
    apps.push_back(host.submit("a", "ann", endless(1)));
    must(host.allocator.set_app(apps.back(), {.queue = host.queue("a"), .user = "ann", .blacklist = {"n0"}}));
  }
  host.settle();
  EXPECT_EQ(host.placement(apps.front()), (Placement{{1, 8}}));
}

}  // namespace
}  // namespace capsched::test
