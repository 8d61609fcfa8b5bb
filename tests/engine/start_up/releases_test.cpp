#include <gmock/gmock.h>

#include "core/java_hash_order.hpp"
#include "engine/start_up/release_differences.hpp"
#include "engine/start_up/start_up.hpp"
#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Keys kEvenPair{{"root.queues", "a,b"}, {"root.a.capacity", "50"}, {"root.b.capacity", "50"}};

StartUp start_33(const Keys& changes) { return start(with(kEvenPair, changes), {}, HadoopVersion::k33); }

TEST(Hadoop33, RefusesWhatLaterReleasesTake) {
  EXPECT_THAT(only_error(start_33({{"root.a.capacity", "1w"}}).diagnostics).message,
              HasSubstr("3.3 does not know"));
  EXPECT_EQ(only_error(start_33({{"root.a.maximum-capacity", "40"}}).diagnostics).code, "MIN_ABOVE_MAX");
  EXPECT_EQ(only_error(start_33({{"root.a.minimum-user-limit-percent", "12.5"}}).diagnostics).code,
            "NOT_A_NUMBER");
}

TEST(Hadoop33, TakesAFactorOfMinusOneLiterally) {
  const Resolved got(start_33({{"root.a.user-limit-factor", "-1"}}), {{"", {8192, 8}}});
  EXPECT_EQ(got.resolution.max_applications.at(index_of(got.id("a"))).per_user, -5000);
}

TEST(Hadoop33, GivesALabelToNobodyUnlessTheRootNamesIt) {
  const Keys on_label{{"root.a.accessible-node-labels.x.capacity", "100"}};
  const LabelTotals cluster{{"", {8192, 8}}, {"x", {4096, 4}}};
  EXPECT_THAT(Resolved(start_33(on_label), cluster).min("a", "x"), ElementsAre(0, 0));
  EXPECT_THAT(Resolved(start(with(kEvenPair, on_label)), cluster).min("a", "x"), ElementsAre(4096, 4));
}

TEST(Hadoop33, CountsAReservableQueuesChildAsALeaf) {
  const Resolved got(start_33({{"root.a.reservable", "true"}, {"maximum-applications", "50"}}),
                     {{"", {8192, 8}}});
  EXPECT_EQ(got.applications("a-default"), 5000);
  EXPECT_TRUE(has_errors(
      start_33({{"root.a.reservable", "true"}, {"root.a.capacity", "0"}, {"root.b.capacity", "100"}})
          .diagnostics));
}

TEST(Hadoop34, CountsAVectorOfEqualWeightsAsAWeight) {
  const Keys keys =
      with(kEvenPair, {{"root.a.capacity", "[memory=3w,vcores=3w]"}, {"root.b.capacity", "1w"}});
  EXPECT_THAT(Resolved(start(keys, {}, HadoopVersion::k34), {{"", {8192, 8}}}).min("b"),
              ElementsAre(2048, 2));
  EXPECT_EQ(only_error(start(with(keys, {{"root.b.capacity", "[memory=1,vcores=1]"}})).diagnostics).code,
            "MIXED_CAPACITY_KINDS");
}

TEST(Hadoop34, DiscardsAVectorWithoutMemory) {
  const Keys keys = with(kEvenPair, {kVectorMode, {"root.a.capacity", "[memory=0%,vcores=50%]"}});
  EXPECT_THAT(Resolved(start(keys, {}, HadoopVersion::k34), {{"", {8192, 8}}}).max("a"), ElementsAre(0, 0));
  EXPECT_THAT(Resolved(keys, {8192, 8}).max("a"), ElementsAre(8192, 8));
}

TEST(ReleaseDifferences, NameTheReleaseWhoseVerdictDiffers) {
  EXPECT_THAT(release_differences(start(kEvenPair)), testing::IsEmpty());

  const Diagnostics weights =
      release_differences(start(with(kEvenPair, {{"root.a.capacity", "1w"}, {"root.b.capacity", "1w"}})));
  ASSERT_EQ(weights.size(), 1);
  EXPECT_THAT(weights.front().message,
              HasSubstr("Hadoop 3.3, 3.2 and 3.1 will not start with this configuration: root.a.capacity"));
  EXPECT_EQ(weights.front().where.line, 3);

  const Diagnostics mixture =
      release_differences(start(with(kEvenPair, {{"root.a.capacity", "[memory=1024,vcores=1]"}})));
  ASSERT_EQ(mixture.size(), 1);
  EXPECT_EQ(mixture.front().message, "Hadoop 3.3, 3.2 and 3.1 start with this configuration");
}

TEST(JavaHashOrder, IsByBucketThenByInsertion) {
  const std::vector<std::string_view> keys{"y", "q", "x", "", "a"};  // buckets 9, 1, 8, 0 and 1
  EXPECT_THAT(java::hash_order(keys), ElementsAre(3, 1, 4, 2, 0));
}

TEST(SchedulerKeys, AreCheckedThoughNoFigureNeedsThem) {
  EXPECT_EQ(only_error(start(with(kEvenPair, {{"node-locality-delay", "forty"}})).diagnostics).code,
            "NOT_A_NUMBER");
  EXPECT_EQ(
      only_error(start(with(kEvenPair, {{"root.a.multi-node-sorting.policy", "usage"}})).diagnostics).code,
      "BAD_SETTING");
  EXPECT_EQ(
      only_error(start(kEvenPair, {{"yarn.resource-types.memory-mb.minimum-allocation", "0"}}).diagnostics)
          .code,
      "BAD_ALLOCATION");
  const Keys threads = with(kEvenPair, {{"schedule-asynchronously.maximum-threads", "many"}});
  EXPECT_TRUE(has_errors(start(threads).diagnostics));
  EXPECT_FALSE(has_errors(start(threads, {}, HadoopVersion::k34).diagnostics));
}

}  // namespace
}  // namespace capsched::test
