#include <gmock/gmock.h>

#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

using testing::ElementsAre;

Keys two_leaves(const std::string& a, const std::string& b, const Keys& more = {}) {
  return with({{"root.queues", "a,b"}, {"root.a.capacity", a}, {"root.b.capacity", b}}, more);
}

TEST(LegacyMode, PercentagesPassThroughAFloat) {
  const Resolved got(two_leaves("30", "70", {{"root.a.maximum-capacity", "50"}}), {100'000, 100});
  EXPECT_THAT(got.min("a"), ElementsAre(30'000, 30));
  EXPECT_THAT(got.min("b"), ElementsAre(69'999, 69));
  EXPECT_THAT(got.max("a"), ElementsAre(50'000, 50));
  EXPECT_EQ(got.applications("a"), 3000);
  EXPECT_EQ(got.at("a").am_limit[kMemory], 5120);  // a tenth of the maximum, rounded up to 1024s
}

TEST(LegacyMode, WeightsAreSharesOfTheirSum) {
  const Resolved got(two_leaves("1w", "3w"), {8192, 10});
  EXPECT_THAT(got.min("a"), ElementsAre(2048, 2));
  EXPECT_THAT(got.min("b"), ElementsAre(6144, 7));
}

TEST(LegacyMode, DownscalingStretchesTheOtherResources) {
  const Resolved got(two_leaves("[memory=12288,vcores=1]", "[memory=4096,vcores=1]"), {8192, 8});
  EXPECT_THAT(got.min("a"), ElementsAre(6144, 4));
  EXPECT_THAT(got.min("b"), ElementsAre(2048, 4));
  EXPECT_THAT(got.warnings(), ElementsAre("BRANCH_DOWNSCALED root"));
}

TEST(LegacyMode, AQueueListedTwiceCountsTwice) {
  const Resolved got(two_leaves("1w", "2w", {{"root.queues", "a,b,a"}}), {8192, 8});
  EXPECT_THAT(got.min("b"), ElementsAre(4096, 4));
}

TEST(LegacyMode, ALabelThatNoKeyNamesIsNobodys) {
  const Resolved got(start(two_leaves("50", "50")), {{"", {8192, 8}}, {"gpu", {8192, 8}}});
  EXPECT_THAT(got.max("root", "gpu"), ElementsAre(0, 0));
}

}  // namespace
}  // namespace capsched::test
