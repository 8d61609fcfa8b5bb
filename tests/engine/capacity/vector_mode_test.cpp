// Trees outside legacy mode. Every figure here is one that Hadoop 3.5 gives.
#include <gmock/gmock.h>

#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

const Resources kOneNode{16384, 16};

/// root = {batch = {daily = {load, index}, weekly}, web}
Keys three_levels(const Keys& capacities) {
  return with({kVectorMode,
               {"root.queues", "batch,web"},
               {"root.batch.queues", "daily,weekly"},
               {"root.batch.daily.queues", "load,index"}},
              capacities);
}

/// The same, with web = {front}, and spare beside them.
Keys wide_three_levels(const Keys& capacities) {
  return with(three_levels({{"root.queues", "batch,web,spare"}, {"root.web.queues", "front"}}), capacities);
}

TEST(VectorMode, ServesAmountsThenPercentagesThenWeights) {
  const Resolved got(wide_three_levels({{"root.batch.capacity", "[memory=30%,vcores=6w]"},
                                        {"root.batch.daily.capacity", "[memory=1w,vcores=4]"},
                                        {"root.batch.daily.load.capacity", "[memory=35%,vcores=25%]"},
                                        {"root.batch.daily.index.capacity", "[memory=65%,vcores=75%]"},
                                        {"root.batch.weekly.capacity", "[memory=3w,vcores=100%]"},
                                        {"root.web.capacity", "[memory=8095,vcores=30%]"},
                                        {"root.web.front.capacity", "[memory=5w,vcores=3]"},
                                        {"root.spare.capacity", "[memory=3w,vcores=4]"}}),
                     kOneNode);
  EXPECT_THAT(got.min("web"), ElementsAre(8095, 3));
  EXPECT_THAT(got.min("batch"), ElementsAre(2486, 9));  // 30% of the 8289 MB that web leaves
  EXPECT_THAT(got.min("spare"), ElementsAre(5803, 4));
  EXPECT_THAT(got.min("daily"), ElementsAre(622, 4));    // 621.5, rounded up
  EXPECT_THAT(got.min("weekly"), ElementsAre(1864, 5));  // 1864.5 too, so the last sibling gives one back
  EXPECT_THAT(got.min("load"), ElementsAre(217, 1));
  EXPECT_THAT(got.min("index"), ElementsAre(404, 3));
  EXPECT_THAT(got.min("front"), ElementsAre(8095, 3));
  EXPECT_THAT(got.warnings(), IsEmpty());
  EXPECT_THAT(got.notes(), UnorderedElementsAre("BRANCH_UNDERUTILIZED root.batch.daily",
                                                "QUEUE_OVERUTILIZED root.batch.weekly"));
}

TEST(VectorMode, WeightsStarveAndAmountsShrink) {
  const Resolved got(wide_three_levels({{"root.batch.capacity", "[memory=100%,vcores=6w]"},
                                        {"root.batch.daily.capacity", "[memory=2048,vcores=4]"},
                                        {"root.batch.daily.load.capacity", "[memory=1w,vcores=4]"},
                                        {"root.batch.daily.index.capacity", "[memory=100%,vcores=100%]"},
                                        {"root.batch.weekly.capacity", "[memory=2048,vcores=100%]"},
                                        {"root.web.capacity", "[memory=8096,vcores=30%]"},
                                        {"root.web.front.capacity", "[memory=10256,vcores=3]"},
                                        {"root.spare.capacity", "[memory=3w,vcores=4]"}}),
                     kOneNode);
  EXPECT_THAT(got.min("batch"), ElementsAre(8288, 12));
  EXPECT_THAT(got.min("spare"), ElementsAre(0, 0));  // without memory it forfeits its 4 vcores
  EXPECT_THAT(got.min("load"), ElementsAre(0, 0));
  EXPECT_THAT(got.min("index"), ElementsAre(2048, 4));
  EXPECT_THAT(got.min("weekly"), ElementsAre(2048, 8));
  EXPECT_THAT(got.min("web"), ElementsAre(8096, 4));
  EXPECT_THAT(got.min("front"), ElementsAre(8096, 3));
  EXPECT_THAT(
      got.warnings(),
      UnorderedElementsAre("BRANCH_DOWNSCALED root.web", "BRANCH_UNDERUTILIZED root.batch",
                           "QUEUE_ZERO_RESOURCE root.batch.daily.load", "QUEUE_ZERO_RESOURCE root.spare"));
  EXPECT_THAT(got.notes(), testing::Contains("BRANCH_UNDERUTILIZED root.web"));
}

TEST(VectorMode, MaximumsCutMinimumsAndAreCutByTheParents) {
  const Resolved got(three_levels({{"root.batch.capacity", "50"},
                                   {"root.batch.daily.capacity", "100"},
                                   {"root.batch.daily.maximum-capacity", "[memory=8192,vcores=100%]"},
                                   {"root.batch.daily.load.capacity", "[memory=50%,vcores=100%]"},
                                   {"root.batch.daily.load.maximum-capacity", "[memory=16384,vcores=10%]"},
                                   {"root.batch.daily.index.capacity", "[memory=50%,vcores=0%]"},
                                   {"root.web.capacity", "50"}}),
                     kOneNode);
  EXPECT_THAT(got.min("load"), ElementsAre(4096, 1));
  EXPECT_THAT(got.max("load"), ElementsAre(8192, 1));
  EXPECT_THAT(got.min("index"), ElementsAre(4096, 0));
  EXPECT_THAT(got.max("index"), ElementsAre(8192, 16));
  EXPECT_THAT(got.max("weekly"), ElementsAre(0, 0));
  EXPECT_THAT(got.warnings(), UnorderedElementsAre("QUEUE_MAX_RESOURCE_EXCEEDS_PARENT root.batch.daily.load",
                                                   "QUEUE_WITHOUT_CAPACITY root.batch.weekly"));
  // These concern only vcores, which the default calculator ignores.
  EXPECT_THAT(got.notes(), testing::IsSupersetOf({"BRANCH_UNDERUTILIZED root.batch.daily",
                                                  "QUEUE_EXCEEDS_MAX_RESOURCE root.batch.daily.load",
                                                  "QUEUE_ZERO_RESOURCE root.batch.daily.index"}));
}

Keys with_web_maximum(const std::string& maximum) {
  return three_levels({{"root.batch.capacity", "[memory=50%,vcores=8]"},
                       {"root.batch.maximum-capacity", "[memory=16384,vcores=80%]"},
                       {"root.batch.daily.capacity", "100"},
                       {"root.batch.daily.load.capacity", "50"},
                       {"root.batch.daily.index.capacity", "50"},
                       {"root.web.capacity", "[memory=6w,vcores=100%]"},
                       {"root.web.maximum-capacity", maximum}});
}

TEST(VectorMode, AMaximumMayBeOfAnotherKindThanItsMinimum) {
  const Resolved got(with_web_maximum("[memory=16384,vcores=8]"), kOneNode);
  EXPECT_THAT(got.min("batch"), ElementsAre(8192, 8));
  EXPECT_THAT(got.max("batch"), ElementsAre(16384, 12));
  EXPECT_THAT(got.max("load"), ElementsAre(16384, 12));
  EXPECT_THAT(got.min("web"), ElementsAre(8192, 8));
  EXPECT_THAT(got.max("web"), ElementsAre(16384, 8));
}

TEST(VectorMode, AMaximumCannotBeAWeight) {
  const Diagnostic error = only_error(start(with_web_maximum("[memory=16384,vcores=10w]")).diagnostics);
  EXPECT_EQ(error.where.key, "yarn.scheduler.capacity.root.web.maximum-capacity");
}

TEST(VectorMode, EachLabelIsResolvedOnItsOwn) {
  const auto on = [](const std::string& queue, const std::string& label) {
    return queue + ".accessible-node-labels." + label + ".capacity";
  };
  const Resolved got(start(three_levels({{"root.batch.capacity", "[memory=2048,vcores=50%]"},
                                         {"root.batch.daily.capacity", "[memory=1024,vcores=70%]"},
                                         {"root.batch.daily.load.capacity", "50"},
                                         {"root.batch.daily.index.capacity", "50"},
                                         {"root.batch.weekly.capacity", "[memory=1024,vcores=30%]"},
                                         {"root.web.capacity", "[memory=3w,vcores=50%]"},
                                         {on("root.batch", "big"), "[memory=50%,vcores=3w]"},
                                         {on("root.batch.daily", "big"), "[memory=20480,vcores=10%]"},
                                         {on("root.batch.weekly", "big"), "[memory=10240,vcores=30]"},
                                         {on("root.web", "big"), "[memory=50%,vcores=50%]"},
                                         {on("root.batch", "cpu"), "[memory=8096,vcores=1w]"},
                                         {on("root.batch.daily", "cpu"), "[memory=6186,vcores=3w]"},
                                         {on("root.batch.weekly", "cpu"), "[memory=3w,vcores=3w]"},
                                         {on("root.web", "cpu"), "[memory=100%,vcores=30%]"},
                                         {on("root.batch", "ssd"), "[memory=70%,vcores=11]"},
                                         {on("root.batch.daily", "ssd"), "[memory=90%,vcores=40%]"},
                                         {on("root.batch.weekly", "ssd"), "[memory=10%,vcores=4w]"},
                                         {on("root.web", "ssd"), "[memory=30%,vcores=4]"}})),
                     {{"", {5120, 16}}, {"big", {61440, 60}}, {"cpu", {20480, 60}}, {"ssd", {10240, 15}}});
  EXPECT_THAT(got.min("web"), ElementsAre(3072, 8));
  EXPECT_THAT(got.min("load"), ElementsAre(512, 2));
  EXPECT_THAT(got.min("daily", "big"), ElementsAre(20480, 0));
  EXPECT_THAT(got.min("weekly", "big"), ElementsAre(10240, 30));
  EXPECT_THAT(got.min("batch", "cpu"), ElementsAre(8096, 42));
  EXPECT_THAT(got.min("weekly", "cpu"), ElementsAre(1910, 21));
  EXPECT_THAT(got.min("web", "cpu"), ElementsAre(12384, 18));
  EXPECT_THAT(got.min("daily", "ssd"), ElementsAre(6451, 4));
  EXPECT_THAT(got.min("weekly", "ssd"), ElementsAre(716, 7));
  EXPECT_THAT(got.max("load", "big"), ElementsAre(0, 0));
  EXPECT_THAT(got.warnings(), testing::Each("BRANCH_UNDERUTILIZED root.batch.daily"));
}

TEST(VectorMode, AWeightTakesApplicationsOnlyIfTheModeIsOnTheClassPath) {
  const Keys keys{kVectorMode, {"root.queues", "a,b"}, {"root.a.capacity", "1w"}, {"root.b.capacity", "3w"}};
  const auto under = [&](const Keys& site) { return Resolved(start(keys, site), {{"", kOneNode}}); };
  const Keys::value_type mode{"yarn.scheduler.capacity.legacy-queue-mode.enabled", "false"};
  const char* const store = "yarn.scheduler.configuration.store.class";
  const char* const provider = "yarn.resourcemanager.configuration.provider-class";
  for (const Keys& site : {Keys{}, Keys{{store, "file"}}, Keys{{store, "zk"}, mode},
                           Keys{{provider, " org.apache.hadoop.yarn.LocalConfigurationProvider\n"}}}) {
    const Resolved seen = under(site);
    EXPECT_EQ(seen.applications("a"), 2500);
    EXPECT_EQ(seen.applications("b"), 7500);
    EXPECT_THAT(seen.diagnostics, IsEmpty());
  }
  for (const Keys& site : {Keys{{store, "leveldb"}},
                           Keys{{provider, "org.apache.hadoop.yarn.FileSystemBasedConfigurationProvider"}}}) {
    const Resolved hidden = under(site);
    EXPECT_EQ(hidden.applications("b"), 0);
    EXPECT_THAT(hidden.notes(), ElementsAre("MODE_OFF_CLASS_PATH"));
  }
}

}  // namespace
}  // namespace capsched::test
