#include "core/resource_calculator.hpp"

#include <gtest/gtest.h>

namespace capsched {
namespace {

const ResourceCalculator kByMemory(Calculator::kMemoryOnly, {1024, 1}, 2);
const ResourceCalculator kByShares(Calculator::kDominant, {1024, 1}, 2);

}  // namespace

TEST(ResourceCalculator, CountsMemoryOrEverything) {
  EXPECT_TRUE(kByMemory.fits_in({1024, 9}, {1024, 1}));
  EXPECT_EQ(kByShares.excess_type({1024, 9}, {1024, 1}), kVcores);
  EXPECT_EQ(kByMemory.counted_part({1024, 9}), (Resources{1024, 0}));
  EXPECT_EQ(kByShares.counted_part({1024, 9}), (Resources{1024, 9}));
}

TEST(ResourceCalculator, TheDominantOneComparesSharesOfTheTotal) {
  const Resources total{1000, 10};
  EXPECT_TRUE(kByShares.less({400, 1}, {100, 5}, total));
  EXPECT_TRUE(kByMemory.less({100, 5}, {400, 1}, total));
  EXPECT_TRUE(kByShares.less({500, 1}, {200, 5}, total));  // the second largest share decides
  EXPECT_EQ(kByShares.fraction({100, 2}, {800, 1}, total), 0.25F);
}

TEST(ResourceCalculator, OnAnEmptyClusterOnlyAVectorWithMoreOfNothingIsLess) {
  const Resources empty;
  EXPECT_TRUE(kByShares.less({100, 1}, {400, 1}, empty));
  EXPECT_FALSE(kByShares.less({100, 5}, {400, 1}, empty));
  EXPECT_FALSE(kByShares.less({400, 1}, {100, 5}, empty));
}

TEST(ResourceCalculator, RoundsToTheMinimumAllocation) {
  EXPECT_EQ(kByShares.multiply_and_round_up({20'480, 25}, 0.1F), (Resources{2048, 3}));
  EXPECT_EQ(kByMemory.round_down(Resources{3000, 25}), (Resources{2048, 1}));
}

TEST(ResourceCalculator, NormalizesARequestWithinTheMaximumAllocation) {
  EXPECT_EQ(kByShares.normalize({1025, 0}, {8192, 4}), (Resources{2048, 1}));
  EXPECT_EQ(kByShares.normalize({1025, 3}, {1500, 4}), (Resources{1500, 3}));
  EXPECT_EQ(kByMemory.normalize({1, 3}, {8192, 4}), (Resources{1024, 1}));
}

}  // namespace capsched
