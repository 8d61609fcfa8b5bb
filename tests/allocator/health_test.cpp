// What a node's state means for new containers, running ones and its label's total.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

struct HealthCase {
  NodeState state;
  int containers;  // on the node in the end; it starts with 3
  Amount total;    // the node's part, in vcores
  std::size_t lost;
};

TEST(NodeHealth, EachStateHasItsEffects) {
  for (const HealthCase& given : std::vector<HealthCase>{{NodeState::kRunning, 8, 8, 0},
                                                         {NodeState::kSilent, 3, 8, 0},
                                                         {NodeState::kDecommissioning, 3, 3, 0},
                                                         {NodeState::kNew, 0, 0, 3},
                                                         {NodeState::kUnhealthy, 0, 0, 3},
                                                         {NodeState::kDecommissioned, 0, 0, 3},
                                                         {NodeState::kLost, 0, 0, 3},
                                                         {NodeState::kRebooted, 0, 0, 3},
                                                         {NodeState::kShutdown, 0, 0, 3}}) {
    SCOPED_TRACE(static_cast<int>(given.state));
    Host host(2, {{"a", 16}});
    const AppId app = host.submit("a", "ann", {.size = units(1), .count = 100});
    for (int container = 0; container < 3; ++container) host.adopt(app, 0, units(1));
    EXPECT_EQ(host.set_state(0, given.state).size(), given.lost);
    host.settle();
    EXPECT_EQ(host.placement(app)[0], given.containers);
    EXPECT_EQ(host.allocator.label_total(kNoLabel)[kVcores], 8 + given.total);
  }
}

TEST(NodeHealth, ADrainingNodeLeavesTheTotalAsItEmpties) {
  Host host(1, {{"a", 8}});
  const AppId app = host.submit("a", "ann", {.size = units(2), .count = 3});
  host.settle();
  host.set_state(0, NodeState::kDecommissioning);
  host.finish(app, 1);
  EXPECT_EQ(host.allocator.label_total(kNoLabel), units(4));
}

TEST(NodeHealth, ARecoveredNodeTakesWaitingWork) {
  Host host(1, {{"a", 8}});
  host.set_state(0, NodeState::kUnhealthy);
  const AppId app = host.submit("a", "ann", {.size = units(8), .count = 1});
  host.settle();
  EXPECT_EQ(host.wait(app).cause, WaitCause::kNoUsableNode);
  host.set_state(0, NodeState::kRunning);
  host.settle();
  EXPECT_EQ(host.count(app), 1);
}

TEST(NodeHealth, UsageFollowsANodeToItsNewLabel) {
  Host host(1, {{"a", 8}});
  host.load({{0, 3}});
  host.set_node(0, {.name = "n0", .label = LabelId{1}, .capacity = units(8)});
  EXPECT_EQ(host.allocator.queue_usage(host.queue("a"), LabelId{1}), units(3));
  EXPECT_EQ(host.allocator.queue_usage(kRootQueue, kNoLabel), units(0));
  EXPECT_EQ(host.allocator.label_total(kNoLabel), units(0));
}

TEST(Blacklists, KeepAnApplicationOffNodesAndRacksUntilLifted) {
  Host host(4, {{"a", 32}});
  const AppId app = host.submit("a", "ann", {.size = units(8), .count = 4});
  AppSpec spec{.queue = host.queue("a"), .user = "ann", .blacklist = {"n0", "/pod/spine0/rack1"}};
  must(host.allocator.set_app(app, spec));
  host.settle();
  EXPECT_EQ(host.placement(app), (Placement{{1, 1}}));
  EXPECT_EQ(host.wait(app).cause, WaitCause::kBlacklisted);
  must(host.allocator.set_ask(app, {}, {.size = units(8), .count = 3, .gang = GangSpec{4}}));
  host.settle();
  EXPECT_EQ(host.wait(app).left_out, (NodesLeftOut{.full = 1, .blacklisted = 3}));
  spec.blacklist.clear();
  must(host.allocator.set_app(app, spec));
  host.settle();
  EXPECT_EQ(host.count(app), 4);
}

TEST(Blacklists, LeaveANodeThatAllBlacklistToTheFirstWhoDoesNot) {
  for (const bool predicts : {false, true}) {
    Host host(4, {{"a", 32}}, Calculator::kDominant, predicts);
    const auto submit = [&](const std::set<std::string>& blacklist) {
      const AppId app = host.submit("a", "ann", {.size = units(8), .count = 4});
      must(host.allocator.set_app(app, {.queue = host.queue("a"), .user = "ann", .blacklist = blacklist}));
      return app;
    };
    const AppId first = submit({"n1", "n2", "n3"});
    submit({"n1", "n2", "n3"});
    host.settle();
    EXPECT_EQ(host.placement(first), (Placement{{0, 1}}));
    const AppId late = submit({"n1", "n3"});
    host.settle();
    EXPECT_EQ(host.placement(late), (Placement{{2, 1}}));
    must(host.allocator.set_app(first, {.queue = host.queue("a"), .user = "ann", .blacklist = {"n1"}}));
    host.settle();
    EXPECT_EQ(host.placement(first), (Placement{{0, 1}, {3, 1}}));
  }
}

}  // namespace
}  // namespace capsched::test
