// What the stock model decides is held to real Hadoop in tests/timed. These tests are about its own
// shortcuts.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"
#include "tests/allocator/stock/random_day.hpp"

namespace capsched::test {
namespace {

TEST(StockModel, DecidesTheSameWhetherItSkipsOffersOrMakesThemAll) {
  constexpr unsigned kSeeds = 40;
  std::set<WaitCause> causes;
  for (unsigned seed = first_seed(kSeeds); seed < first_seed(kSeeds) + kSeeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomDay lazy(seed, false);
    const std::vector<std::string> skipping = lazy.play();
    const std::vector<std::string> all = RandomDay(seed, true).play();
    EXPECT_GT(skipping.size(), 20U);
    const auto [a, b] = std::ranges::mismatch(skipping, all);
    EXPECT_EQ(a == skipping.end() ? "" : *a, b == all.end() ? "" : *b);
    causes.insert(lazy.causes().begin(), lazy.causes().end());
  }
  EXPECT_THAT(causes, testing::IsSupersetOf({WaitCause::kUserLimit, WaitCause::kQueueMaximum,
                                             WaitCause::kNodesFull, WaitCause::kNodesReserved,
                                             WaitCause::kClearingNodes, WaitCause::kRoomKept}));
}

TEST(StockModel, IsRestoredWithItsContainers) {
  RandomDay day(1, false);
  day.play();
  const Allocator restored = must(Allocator::restore(day.allocator().snapshot()));
  EXPECT_THAT(restored.audit(), testing::IsEmpty());
  EXPECT_GT(restored.queue_usage(kRootQueue, kNoLabel)[kMemory], 0);
  EXPECT_EQ(restored.queue_usage(kRootQueue, kNoLabel), day.allocator().queue_usage(kRootQueue, kNoLabel));
}

/// One node of 4 GiB that heartbeats at 300 ms past each second, and an application.
Allocator one_stock_node() {
  Allocator allocator = must(Allocator::create({.predicts_hadoop = true}));
  const Resources total{4096, 4};
  must(allocator.set_queues(std::vector<QueueSpec>{{"root"}, {"root.a"}}));
  must(allocator.set_limits(kNoLabel, std::vector<QueueLimits>(2, {total, total})));
  must(allocator.set_node(NodeId{0}, {.name = "n", .capacity = total, .heartbeat_offset = 300}));
  must(allocator.set_app(AppId{0}, {QueueId{1}, "ann"}));
  return allocator;
}

TEST(StockModel, OffersANodeOnlyAtItsHeartbeatAndOnlyOnce) {
  Allocator allocator = one_stock_node();
  EXPECT_TRUE(allocator.decide(300, 10).empty());
  EXPECT_EQ(allocator.next_wake_up(), std::nullopt);
  must(allocator.set_ask(AppId{0}, {}, {.size = {3072, 1}, .count = 1}));
  EXPECT_TRUE(allocator.decide(300, 10).empty());
  EXPECT_EQ(allocator.next_wake_up(), 1'300);
  EXPECT_EQ(allocator.decide(1'300, 10).size(), 1U);
}

TEST(StockModel, KeepsTheRoomOfStoppingContainersFromEveryone) {
  Allocator allocator = one_stock_node();
  must(allocator.set_stopping(NodeId{0}, {2048, 1}));
  must(allocator.set_ask(AppId{0}, {}, {.size = {3072, 1}, .count = 1}));
  EXPECT_TRUE(allocator.decide(300, 10).empty());
  EXPECT_EQ(allocator.queue_reserved(kRootQueue, kNoLabel)[kMemory], 3072);
  EXPECT_EQ(allocator.node_usage(NodeId{0})[kMemory], 0);
  must(allocator.set_stopping(NodeId{0}, {}));
  EXPECT_EQ(allocator.decide(1'300, 10).size(), 1U);
  EXPECT_FALSE(allocator.set_stopping(NodeId{1}, {}));
}

}  // namespace
}  // namespace capsched::test
