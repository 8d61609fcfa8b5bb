// What a queue does not lend of its guarantee stays free.
#include <gmock/gmock.h>

#include "tests/allocator/timed_host.hpp"

namespace capsched::test {
namespace {

class LendingLimit : public testing::Test {
 protected:
  TimedHost host{4, {{"a", 16}, {.path = "b", .min = 16, .unlent = 8}}};
};

TEST_F(LendingLimit, KeepsWholeNodesFreeForItsQueue) {
  const AppId hog = host.submit("a", "ann", {.size = units(1), .count = 100});
  host.settle();
  EXPECT_EQ(host.placement(hog), (Placement{{0, 8}, {1, 8}, {2, 8}}));
  const Wait wait = host.wait(hog);
  EXPECT_THAT(std::tie(wait.cause, wait.queue, wait.needed, wait.used, wait.limit),
              testing::FieldsAre(WaitCause::kLendingLimit, host.queue("b"), 1024, 8192, 0));
  const AppId owner = host.submit("b", "bob", whole_nodes(1));
  host.settle();
  EXPECT_EQ(host.count(owner), 1);
}

TEST_F(LendingLimit, CountsWhatItsQueueUsesAndEndsWhenLifted) {
  const AppId owner = host.submit("b", "bob", {.size = units(1), .count = 5});
  const AppId hog = host.submit("a", "ann", {.size = units(1), .count = 100});
  host.settle();
  EXPECT_EQ(host.count(hog), 24);
  host.finish(owner, 5);
  host.settle();
  EXPECT_EQ(host.count(hog), 24);
  host.set_queues({{"a", 16}, {"b", 16}});
  host.settle();
  EXPECT_EQ(host.count(hog), 32);
}

TEST_F(LendingLimit, OfAParentIsSharedByItsChildren) {
  host.set_queues({{"a", 16},
                   {.path = "p", .min = 16, .unlent = 12},
                   {.path = "p.x", .min = 8, .unlent = 4},
                   {"p.y", 8}});
  const AppId outside = host.submit("a", "ann", {.size = units(1), .count = 100});
  host.settle();
  const AppId sibling = host.submit("p.y", "bob", {.size = units(1), .count = 100});
  host.settle();
  EXPECT_EQ(host.count(outside), 20);
  EXPECT_EQ(host.count(sibling), 8);
}

TEST_F(LendingLimit, DoesNotStopItsOwnQueueWhileANodeIsOverfilled) {
  host.load({{0, 16}, {1, 8}, {2, 8}});
  host.set_queues({{"a", 16}, {.path = "b", .min = 16, .unlent = 2}});
  const AppId owner = host.submit("b", "bob", {.size = units(4), .count = 1});
  host.settle();
  EXPECT_EQ(host.count(owner), 1);
}

TEST_F(LendingLimit, RefusesAGangThatNeedsTheKeptRoom) {
  const AppId app = host.submit("a", "ann", whole_nodes(4));
  must(host.allocator.set_app(
      app, {.queue = host.queue("a"), .user = "ann", .minimum = {{units(8), kNoLabel, 4, true}}}));
  const Wait wait = host.wait(app);
  EXPECT_THAT(std::tie(wait.cause, wait.queue, wait.needed, wait.used, wait.limit),
              testing::FieldsAre(WaitCause::kAdmissionLendingLimit, host.queue("b"), 32768, 8192, 24576));
}

TEST_F(LendingLimit, ReservesNoNodeForAnAskThatItWouldNeverAllow) {
  host.set_queues({{"a", 4}, {.path = "b", .min = 28, .unlent = 28}});
  const AppId large = host.submit("a", "ann", {.size = units(6), .count = 1});
  const AppId stream = host.stream("a", 2);
  for (int second = 0; second < 30; ++second) {
    host.pass(1);
    ASSERT_EQ(host.count(stream), 4) << second;
  }
  EXPECT_EQ(host.wait(large).cause, WaitCause::kLendingLimit);
}

}  // namespace
}  // namespace capsched::test
