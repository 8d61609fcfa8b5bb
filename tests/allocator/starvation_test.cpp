// A stream of small containers cannot keep a large one waiting.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

/// The stream's application fills what it can, and each second its oldest container ends.
class Stream {
 public:
  Stream(int nodes, const std::vector<TestQueue>& queues)
      : host(nodes, queues, Calculator::kDominant, 5000),
        large(host.submit("a", "u", {.size = units(1)})),
        small(host.submit(queues.back().path, "u", {.size = units(1), .count = 1'000'000})) {
    host.settle();
  }

  void want(Amount size, std::int64_t count = 1) {
    must(host.allocator.set_ask(large, {}, {.size = units(size), .count = count}));
  }

  void run(int seconds) {
    for (; seconds > 0; --seconds) {
      if (host.count(small) > 0) host.finish(small, 1);
      host.settle(now += 1000);
    }
  }

  Host host;
  AppId large;
  AppId small;
  Millis now = 0;
};

TEST(Starvation, ANodeIsReservedAfterTheStarvationThreshold) {
  Stream stream(1, {{"a", 6}, {"b", 2}});
  stream.want(6);
  stream.run(6);
  EXPECT_EQ(stream.host.count(stream.small), 8);
  stream.run(2);
  const Wait wait = stream.host.wait(stream.large);
  EXPECT_EQ(std::tuple(wait.cause, wait.needed, wait.used, wait.limit),
            std::tuple(WaitCause::kClearingNodes, 6 * 1024, 1, 2 * 1024));
  EXPECT_EQ(stream.host.wait(stream.small).cause, WaitCause::kNodesHeld);
  stream.run(4);
  EXPECT_EQ(stream.host.count(stream.large), 1);
  EXPECT_EQ(stream.host.allocator.next_wake_up(), std::nullopt);
}

TEST(Starvation, RoomUnderAQueuesMaxIsKeptToo) {
  Stream stream(4, {{"a", 8, 8}});
  stream.want(6);
  stream.run(12);
  EXPECT_EQ(stream.host.count(stream.large), 1);
  EXPECT_EQ(stream.host.count(stream.small), 2);
}

TEST(Starvation, NothingIsReservedForAnAskWhoseTurnItIsNot) {
  Stream stream(1, {{"a", 0}, {"b", 8}});
  stream.want(6);
  stream.run(60);
  EXPECT_EQ(stream.host.count(stream.small), 8);
}

TEST(Starvation, NoNodeIsReservedThatAnAmLeavesTooSmall) {
  Stream stream(1, {{"a", 6}, {"b", 2}});
  stream.host.finish(stream.small, 1);
  const AppId other = stream.host.submit("b", "u", {.size = units(1)});
  must(stream.host.allocator.adopt({other, kMasterKey, NodeId{0}, units(1)}));
  stream.want(8);
  stream.run(60);
  EXPECT_EQ(stream.host.count(stream.small), 7);
}

TEST(Starvation, ManyAsksThatNoNodeCouldTakeDoNotHideALaterOne) {
  Stream stream(1, {{"a", 6}, {"b", 2}});
  for (std::int64_t request = -40; request < 0; ++request)
    must(stream.host.allocator.set_ask(stream.large, {0, request}, {.size = units(9), .count = 1}));
  stream.want(6);
  stream.run(40);
  EXPECT_EQ(stream.host.count(stream.large), 1);
}

TEST(Starvation, AReservationLapsesWhenItsNodeStopsClearing) {
  Stream stream(1, {{"a", 6}, {"b", 2}});
  stream.host.finish(stream.small, 1);
  stream.host.adopt(stream.host.submit("b", "u", {.size = units(1)}), 0, units(1));
  stream.want(8);
  stream.run(13);
  EXPECT_EQ(stream.host.count(stream.small), 0);
  EXPECT_EQ(stream.host.allocator.next_wake_up(), 73'000);
  stream.run(60);
  EXPECT_EQ(stream.host.count(stream.small), 7);
}

TEST(Starvation, AReservationEndsWithItsAsk) {
  Stream stream(1, {{"a", 6}, {"b", 2}});
  stream.want(6);
  stream.run(9);
  stream.want(6, 0);
  stream.host.settle(stream.now);
  EXPECT_EQ(stream.host.count(stream.small), 8);
}

TEST(Starvation, PreemptionCountsTheRoomThatIsHeld) {
  Stream stream(1, {{"a", 6}, {"b", 2}});
  stream.want(6);
  stream.run(9);
  const PreemptionRound round = must(stream.host.allocator.preempt(stream.now, {.share_per_round = 1}));
  EXPECT_EQ(round.notices.size(), 3);
  stream.host.settle(stream.now);
}

TEST(Starvation, ThePatienceCannotBeNegative) { EXPECT_FALSE(Allocator::create({.patience = -1})); }

}  // namespace
}  // namespace capsched::test
