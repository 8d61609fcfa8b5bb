// Held room is filled only by what does not keep its gang waiting.
#include <gmock/gmock.h>

#include "tests/allocator/timed_host.hpp"

namespace capsched::test {
namespace {

/// A gang will need both nodes. Containers last 200 seconds, and half of n0 has just begun to.
class Backfill : public testing::Test {
 protected:
  Backfill() {
    host.settle();
    host.adopt_for(200, {slow, {}, NodeId{0}, units(4)});
    host.pass(200);
    host.adopt_for(200, {slow, {}, NodeId{0}, units(4)});
  }

  // The winner of one turn overtakes the gang.
  AppId hold_both_nodes() {
    const AppId gang = host.submit("b", "bob", whole_nodes(2));
    const AppId passing = host.stream("a", 1, "passing");
    EXPECT_TRUE(host.holds_within(15));
    must(host.allocator.remove_app(passing));
    return gang;
  }

  TimedHost host{2, {{"a", 0}, {"b", 16}}};
  AppId slow = host.submit("a", "ann", {.size = units(4)});
};

TEST_F(Backfill, KeepsOutWorkOfUnknownLength) {
  const AppId gang = hold_both_nodes();
  const AppId unknown = host.stream("a", 1);
  EXPECT_FALSE(host.starts_within(150, unknown));
  EXPECT_EQ(host.wait(unknown).cause, WaitCause::kHeldForGang);
  EXPECT_TRUE(host.starts_within(50, gang));
}

TEST_F(Backfill, TakesAsksThatEndInTime) {
  const AppId quick = host.stream("a", 4);
  const AppId gang = host.submit("b", "bob", whole_nodes(2));
  ASSERT_TRUE(host.holds_within(15));
  host.pass(100);
  EXPECT_EQ(host.count(quick), 12);
  EXPECT_TRUE(host.starts_within(400 - static_cast<int>(host.now / kOneSecond), gang));
}

TEST_F(Backfill, ServesTheApplicationsWhoseAmsItWaitsFor) {
  const AppId awaited = host.submit("a", "cat", {.size = units(1)});
  host.adopt_for(100, {awaited, kMasterKey, NodeId{1}, units(1)});
  hold_both_nodes();
  const AppId other = host.submit("a", "cat", {.size = units(1), .count = 3});
  must(host.allocator.set_ask(awaited, {}, {.size = units(1), .count = 3}));
  host.pass(2);
  EXPECT_EQ(host.count(awaited), 4);
  EXPECT_EQ(host.count(other), 0);
}

TEST_F(Backfill, TakesWhatPreemptionCanTakeBack) {
  host.set_queues({{"a", 0}, {"b", 16}, {"c", 0}});
  const AppId fixed = host.submit("c", "cat", {.size = units(1)});
  host.adopt_for(200, {fixed, {}, NodeId{1}, units(1)});
  host.settings.protected_leaves = {host.queue("c")};
  const AppId gang = hold_both_nodes();
  const AppId guest = host.submit("a", "dan", {.size = units(1), .count = 3});
  must(host.allocator.set_ask(fixed, {}, {.size = units(1), .count = 3}));
  ASSERT_FALSE(host.starts_within(5, guest));
  host.preempts = true;
  host.pass(5);
  EXPECT_EQ(host.count(guest), 3);
  EXPECT_EQ(host.count(fixed), 1);
  EXPECT_TRUE(host.starts_within(220, gang));
  EXPECT_THAT(host.kills, testing::SizeIs(3));
}

TEST(StalledLeaf, LetsAUserWhoseAmsFillItsSharePassIt) {
  TimedHost host(2, {{.path = "a", .min = 16, .user_limit_factor = 1, .minimum_user_limit_percent = 25}});
  const AppId job = host.submit("a", "ann", {.size = units(1), .count = 1});
  for (const int node : {0, 1}) must(host.allocator.adopt({job, kMasterKey, id_at<NodeId>(node), units(5)}));
  host.submit("a", "bob", whole_nodes(1));
  host.pass(1);
  ASSERT_EQ(host.wait(job).cause, WaitCause::kUserLimit);
  EXPECT_TRUE(host.pass_until(15, [&] { return host.count(job) == 3; }));
}

}  // namespace
}  // namespace capsched::test
