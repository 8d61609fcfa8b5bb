#include "engine/capacity/shares.hpp"

#include <gmock/gmock.h>

#include "engine/capacity/exact_shares.hpp"
#include "engine/start_up/start_up.hpp"
#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

TEST(Shares, KnowWhichFiguresNeedACluster) {
  const StartUp started = start({kVectorMode,
                                 {"root.queues", "fixed,rest"},
                                 {"root.fixed.capacity", "[memory=4096,vcores=25%]"},
                                 {"root.rest.capacity", "1w"}});
  const Shares shares(started.tree);
  const QueueId fixed = started.tree.find("fixed").value();
  const QueueId rest = started.tree.find("rest").value();
  EXPECT_EQ(shares.min_basis(fixed, kNoLabel, kMemory), Basis::kAmount);
  EXPECT_EQ(shares.min_basis(rest, kNoLabel, kMemory), Basis::kMixed);
  EXPECT_EQ(shares.min_basis(rest, kNoLabel, kVcores), Basis::kShare);
  EXPECT_EQ(Shares::percent(static_cast<double>(shares.resolution().at(rest, kNoLabel).min[kVcores])), 75);
}

TEST(Shares, WarnOnlyOfWhatHoldsOnAnyCluster) {
  const StartUp amounts = start({{"root.queues", "a"}, {"root.a.capacity", "[memory=4096,vcores=1]"}});
  EXPECT_THAT(capacity_warnings(amounts.tree, Shares(amounts.tree)), testing::IsEmpty());
  const StartUp percentages = start({kVectorMode, {"root.queues", "a"}, {"root.a.capacity", "60"}});
  EXPECT_THAT(capacity_warnings(percentages.tree, Shares(percentages.tree)).at(0).message,
              testing::HasSubstr("leaves 40% of the cluster"));
}

TEST(ExactShares, SayWhatRoundingCost) {
  const Resolved got({{"root.queues", "a,b"}, {"root.a.capacity", "1w"}, {"root.b.capacity", "2w"}},
                     {65536, 3});
  const ExactShare exact = ExactShares(got.tree, got.resolution, kNoLabel, kMemory).of(got.id("a")).value();
  EXPECT_EQ(exact.amount, "21845 1/3");
  EXPECT_EQ(exact.fraction, "1/3");
  EXPECT_NEAR(exact.lost, 1.0 / 3, 1e-9);
  EXPECT_FALSE(ExactShares(got.tree, got.resolution, kNoLabel, kVcores).of(got.id("a")));
}

TEST(ExactShares, UseTheTypedDecimalNotItsFloat) {
  const Resolved got({{"root.queues", "a,b"}, {"root.a.capacity", "30"}, {"root.b.capacity", "70"}},
                     {1000, 10});
  EXPECT_EQ(ExactShares(got.tree, got.resolution, kNoLabel, kVcores).of(got.id("b")).value().amount, "7");
}

}  // namespace
}  // namespace capsched::test
