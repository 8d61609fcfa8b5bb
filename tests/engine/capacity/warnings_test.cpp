#include <gmock/gmock.h>

#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Keys kHalves{{"root.queues", "a,b"}, {"root.a.capacity", "50"}, {"root.b.capacity", "50"}};
const Resources kSmallCluster{102'400, 100};

TEST(LegacyWarnings, ZeroIsOneWarningAndItsChildrenAreNotes) {
  const Resolved got(with(kHalves, {{"root.a.capacity", "100"},
                                    {"root.b.capacity", "0"},
                                    {"root.b.queues", "c"},
                                    {"root.b.c.capacity", "1w"}}),
                     kSmallCluster);
  EXPECT_THAT(got.warnings(), ElementsAre("QUEUE_ZERO_RESOURCE root.b"));
  EXPECT_THAT(got.notes(), ElementsAre("QUEUE_ZERO_RESOURCE root.b.c"));
}

TEST(LegacyWarnings, AMinimumAboveTheMaximumHasItsLineKeyAndNumbers) {
  const Resolved got(with(kHalves, {{"root.a.maximum-capacity", "25"}}), kSmallCluster);
  ASSERT_THAT(got.warnings(), ElementsAre("QUEUE_EXCEEDS_MAX_RESOURCE root.a"));
  const Diagnostic& warning = got.diagnostics.front();
  EXPECT_EQ(warning.where.line, 5);
  EXPECT_EQ(warning.where.key, "yarn.scheduler.capacity.root.a.maximum-capacity");
  EXPECT_THAT(warning.message, HasSubstr("51,200 MB, above its maximum of 25,600 MB"));
  EXPECT_THAT(warning.fix, HasSubstr("by 25,600 MB"));
}

TEST(LegacyWarnings, AMaximumOverOneHundred) {
  EXPECT_THAT(Resolved(with(kHalves, {{"root.a.maximum-capacity", "120"}}), kSmallCluster).warnings(),
              ElementsAre("QUEUE_MAX_RESOURCE_EXCEEDS_PARENT root.a"));
}

TEST(LegacyWarnings, AmountsThatLeaveRoom) {
  const Keys keys = with(kHalves, {{"root.a.capacity", "[memory=1024,vcores=1]"},
                                   {"root.b.capacity", "[memory=1024,vcores=1]"}});
  EXPECT_THAT(Resolved(keys, kSmallCluster).warnings(), ElementsAre("BRANCH_UNDERUTILIZED root"));
}

TEST(LegacyWarnings, APercentageBeforeAnAmountOverpromises) {
  const Keys keys = with(kHalves, {{"root.b.capacity", "[memory=81920,vcores=50]"}});
  EXPECT_THAT(Resolved(keys, kSmallCluster).warnings(), ElementsAre("QUEUE_OVERUTILIZED root.b"));
}

TEST(VectorWarnings, AGapOfOneLargeUnitIsNoRounding) {
  const Keys keys = with(kHalves, {kVectorMode, kDominant, {"root.b.capacity", "[memory=50%,vcores=25%]"}});
  EXPECT_THAT(Resolved(keys, {8192, 4}).warnings(), ElementsAre("BRANCH_UNDERUTILIZED root"));
}

TEST(LegacyWarnings, RoundingIsOnlyANote) {
  const Resolved got({kDominant,
                      {"root.queues", "a,b,c"},
                      {"root.a.capacity", "33.33"},
                      {"root.b.capacity", "33.33"},
                      {"root.c.capacity", "33.33"}},
                     kSmallCluster);
  EXPECT_THAT(got.warnings(), testing::IsEmpty());
  EXPECT_THAT(got.notes(), ElementsAre("BRANCH_UNDERUTILIZED root"));
}

}  // namespace
}  // namespace capsched::test
