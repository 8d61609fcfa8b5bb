#include "core/hadoop_math.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace capsched::hadoop {

TEST(HadoopMath, CastsAsJavaDoes) {
  EXPECT_EQ(to_long(std::nan("")), 0);
  EXPECT_EQ(to_long(1e30), kUnlimited);
  EXPECT_EQ(to_int(-2.9), -2);
  EXPECT_EQ(round_half_up(2.5), 3);
  EXPECT_EQ(round_half_up(0.49999999999999994), 0);
  EXPECT_TRUE(std::isnan(min_or_nan(1, std::nan(""))));
}

TEST(HadoopMath, SeventyPercentAsAFloatLosesAUnit) {
  EXPECT_EQ(scale({1000, 10}, 70.0F / 100), (Resources{699, 6}));
}

TEST(HadoopMath, ShrinkingRoundsToAFloat) { EXPECT_EQ(shrink(16'777'217, 1), 16'777'216); }

TEST(HadoopMath, SharesRoundDownButWeightsToTheNearest) {
  const ShareBase base{100, 10, 100, 10};
  EXPECT_EQ(percent_minimum(base, 66.7), 6);
  EXPECT_EQ(weight_minimum(base, 2, 3), 7);
  EXPECT_EQ(absolute_minimum(base, 15, ratio_of(10, 20)), 7);
  EXPECT_EQ(percent_maximum(base, 33.9), 33);
  EXPECT_TRUE(std::isnan(percent_minimum({100, 0, 100, 0}, 50)));
}

}  // namespace capsched::hadoop
