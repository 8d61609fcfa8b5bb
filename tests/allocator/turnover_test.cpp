// Preemption takes only what containers that end by themselves will not free, and the cheapest of that.
#include <gmock/gmock.h>

#include "tests/allocator/timed_host.hpp"

namespace capsched::test {
namespace {

using testing::IsEmpty;

/// Queue a fills eight nodes with containers of 40 seconds.
class Turnover : public testing::Test {
 protected:
  Turnover() {
    host.preempts = true;
    for (int node = 0; node < 8; ++node) host.stagger(stream, node, 40);
    host.pass(180);
  }

  TimedHost host{8, {{"a", 16}, {"b", 48}}};
  AppId stream = host.stream("a", 40);
};

TEST_F(Turnover, SparesContainersWhereItWillDo) {
  const AppId late = host.submit("b", "bob", {.size = units(1), .count = 40});
  host.pass(3);
  EXPECT_EQ(host.wait(late).cause, WaitCause::kAwaitingTurnover);
  EXPECT_EQ(host.wait(late).limit, host.now + host.settings.turnover_horizon);
  host.pass(25);
  EXPECT_EQ(host.count(late), 40);
  EXPECT_THAT(host.kills, IsEmpty());
}

TEST(Stopping, VictimsAreAwaitedAndNoOthersKilled) {
  PreemptingHost host(2, {{"a", 0}, {"b", 16}});
  host.settings.wait_before_kill = 0;
  host.run("a", {.size = units(8), .count = 2});
  host.settle();
  const AppId late = host.run("b", {.size = units(8), .count = 1});
  host.round();
  const std::vector<Victim> kills = host.round().kills;
  ASSERT_EQ(kills.size(), 1U);
  const ContainerSpec& victim = kills.front().container.spec;
  must(host.allocator.set_stopping(victim.node, victim.size));
  for (int round = 0; round < 3; ++round) {
    host.settle(host.now);
    EXPECT_THAT(host.round().notices, IsEmpty());
  }
  EXPECT_EQ(host.count(late), 0);
  must(host.allocator.set_stopping(victim.node, {}));
  host.settle(host.now);
  EXPECT_EQ(host.count(late), 1);
}

TEST_F(Turnover, IsNotCountedOnWithoutAHorizon) {
  host.settings.turnover_horizon = 0;
  host.submit("b", "bob", {.size = units(1), .count = 40});
  host.pass(25);
  EXPECT_THAT(host.kills, testing::Not(IsEmpty()));
}

TEST_F(Turnover, IsAwaitedNoLongerThanTheHorizon) {
  must(host.allocator.remove_app(stream));
  host.submit("a", "ann", {.size = units(1), .count = 100});
  host.settle(host.now);
  const AppId late = host.submit("b", "bob", {.size = units(1), .count = 2});
  EXPECT_FALSE(host.starts_within(90, late));
  EXPECT_EQ(host.wait(late).cause, WaitCause::kAwaitingTurnover);
  // One round to see the ask, and the wait from notice to kill.
  EXPECT_TRUE(host.starts_within(3 + 15, late));
}

TEST(NoTurnover, LeavesThePaceAsItIs) {
  const auto kill_times = [](Millis horizon) {
    PreemptingHost host(8, {{"a", 16}, {"b", 48}});
    host.settings.turnover_horizon = horizon;
    host.run("a", {.size = units(1), .count = 100});
    host.settle();
    host.run("b", {.size = units(1), .count = 40});
    std::vector<Millis> times;
    for (const Victim& victim : host.converge()) times.push_back(victim.kill_at);
    return times;
  };
  EXPECT_THAT(kill_times(90'000), testing::AllOf(testing::SizeIs(40), testing::Eq(kill_times(0))));
}

TEST(Victims, AreTheNewestOnTheNodeThatLosesLeastWork) {
  TimedHost host(4, {{"a", 8}, {"b", 24}});
  const AppId hog = host.submit("a", "ann", {.size = units(1)});
  host.settle();
  for (const int node : {0, 1, 3}) host.adopt(hog, node, units(6));
  host.adopt(hog, 2, units(4));
  host.adopt(hog, 0, units(2));
  host.adopt(hog, 3, units(2));
  host.pass(600);
  const ContainerId first = host.adopt(hog, 2, units(2));
  const ContainerId second = host.adopt(hog, 2, units(2));
  host.pass(10);
  // The newest of all, but too small without its old neighbour.
  host.adopt(hog, 1, units(2));
  const AppId late = host.submit("b", "bob", {.size = units(4), .count = 1});
  host.preempts = true;
  ASSERT_TRUE(host.starts_within(20, late));
  std::set<ContainerId> killed;
  for (const Victim& victim : host.kills) killed.insert(victim.container.id);
  EXPECT_EQ(killed, (std::set{first, second}));
}

}  // namespace
}  // namespace capsched::test
