// Each verdict and figure here is one that a real ResourceManager gave.
#include "engine/refresh/refresh.hpp"

#include <gmock/gmock.h>

#include "config/xml/folder.hpp"
#include "engine/start_up/start_up.hpp"
#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const Keys kLive{{"root.queues", "a,b"}, {"root.a.capacity", "40"}, {"root.b.capacity", "60"}};
const Keys kLiveNested =
    with(kLive, {{"root.a.queues", "p,q"}, {"root.a.p.capacity", "30"}, {"root.a.q.capacity", "70"}});
const Keys kOnlyB{{"root.queues", "b"}, {"root.b.capacity", "100"}};
const Keys kStopA{{"root.a.state", "STOPPED"}};
const LabelTotals kLiveCluster{{"", {262144, 64}}};

StartUp refreshed(const Keys& before, const Keys& after, HadoopVersion version = HadoopVersion::k35) {
  return refresh(start(before, {}, version).tree, *configure(after), kLiveCluster);
}

std::vector<std::string> refusals(const StartUp& result) {
  return summaries(result.diagnostics, Severity::kError);
}

std::vector<std::string> warned(const StartUp& result) {
  return summaries(result.diagnostics, Severity::kWarning);
}

TEST(Refresh, UnchangedFilesMoveAVcoreBecauseSiblingsAreReordered) {
  const Keys keys{kVectorMode,
                  {"root.queues", "a,b,c"},
                  {"root.a.capacity", "[memory=30%, vcores=6w]"},
                  {"root.a.queues", "a1,a2"},
                  {"root.a.a1.capacity", "[memory=1w, vcores=4]"},
                  {"root.a.a1.queues", "a11,a12"},
                  {"root.a.a1.a11.capacity", "[memory=35%, vcores=25%]"},
                  {"root.a.a1.a12.capacity", "[memory=65%, vcores=75%]"},
                  {"root.a.a2.capacity", "[memory=3w, vcores=100%]"},
                  {"root.b.capacity", "[memory=8095, vcores=30%]"},
                  {"root.c.capacity", "[memory=3w, vcores=4]"}};
  const LabelTotals cluster{{"", {16384, 16}}};
  const Resolved fresh(start(keys), cluster);
  const Resolved reloaded(refresh(fresh.tree, *configure(keys), cluster), cluster);
  EXPECT_THAT(reloaded.tree[reloaded.id("a")].children, ElementsAre(reloaded.id("a2"), reloaded.id("a1")));
  EXPECT_THAT(reloaded.min("a2"), ElementsAre(1865, 5));
  EXPECT_THAT(reloaded.min("a1"), ElementsAre(621, 4));
  EXPECT_THAT(reloaded.min("a11"), ElementsAre(217, 1));
  EXPECT_THAT(fresh.min("a2"), ElementsAre(1864, 5));
  EXPECT_THAT(fresh.min("a1"), ElementsAre(622, 4));
}

TEST(Refresh, RemovesAQueueThatEitherFileCallsStopped) {
  const Diagnostic error = only_error(refreshed(kLiveNested, kOnlyB).diagnostics);
  EXPECT_EQ(error.code + " " + error.queue, "QUEUE_NOT_STOPPED root.a");
  EXPECT_EQ(error.where.key, "yarn.scheduler.capacity.root.queues");
  EXPECT_EQ(error.where.line, 2);
  EXPECT_THAT(refusals(refreshed(with(kLiveNested, kStopA), kOnlyB)), IsEmpty());
  const StartUp at_once = refreshed(kLive, with(kOnlyB, kStopA));
  EXPECT_THAT(refusals(at_once), IsEmpty());
  EXPECT_THAT(warned(at_once), ::testing::Contains("REMOVED_WHILE_RUNNING root.a"));
}

TEST(Refresh, TheStateOfARemovedQueueIsNeitherInheritedNorLowerCase) {
  EXPECT_THAT(refusals(refreshed(kLiveNested, with(kOnlyB, kStopA))),
              ElementsAre("QUEUE_NOT_STOPPED root.a.p", "QUEUE_NOT_STOPPED root.a.q"));
  EXPECT_THAT(only_error(refreshed(kLive, with(kOnlyB, {{"root.a.state", "stopped"}})).diagnostics).message,
              HasSubstr("capitals"));
}

TEST(Refresh, NestingTakesAnInheritedStateOnlyFrom34) {
  const Keys stopped_above = with(kLiveNested, {{"root.state", "STOPPED"}});
  EXPECT_THAT(refusals(refreshed(kLive, kLiveNested)), ElementsAre("QUEUE_NOT_STOPPED root.a"));
  EXPECT_THAT(refusals(refreshed(kLive, stopped_above)), IsEmpty());
  EXPECT_THAT(refusals(refreshed(kLive, stopped_above, HadoopVersion::k33)),
              ElementsAre("QUEUE_NOT_STOPPED root.a"));
}

TEST(Refresh, OnlyTheWordRunningStartsAQueue) {
  const Keys stopped = with(kLiveNested, kStopA);
  const StartUp parent_only = refreshed(stopped, with(kLiveNested, {{"root.a.state", "RUNNING"}}));
  EXPECT_EQ(parent_only.tree[parent_only.tree.by_path.at("root.a")].state, QueueState::kRunning);
  EXPECT_EQ(parent_only.tree[parent_only.tree.by_path.at("root.a.p")].state, QueueState::kStopped);
  EXPECT_THAT(warned(refreshed(stopped, kLiveNested)), ::testing::Contains("QUEUE_STAYS_STOPPED root.a"));
  EXPECT_THAT(refusals(refreshed(stopped, with(kLiveNested, {{"root.a.p.state", "RUNNING"}}))),
              ElementsAre("PARENT_STAYS_STOPPED root.a.p"));
}

TEST(Refresh, CannotChangeWhetherAParentIsManaged) {
  const Keys managed = with(kLive, {{"root.a.auto-create-child-queue.enabled", "true"}});
  const Keys flexible = with(kLive, {{"root.a.auto-queue-creation-v2.enabled", "true"}});
  EXPECT_THAT(refusals(refreshed(flexible, managed)), ElementsAre("QUEUE_KIND_FIXED root.a"));
  EXPECT_THAT(refusals(refreshed(managed, kLive)), ElementsAre("QUEUE_KIND_FIXED root.a"));
  EXPECT_THAT(refusals(refreshed(with(kLive, {{"root.a.reservable", "true"}}), kLiveNested)),
              ElementsAre("QUEUE_KIND_FIXED root.a"));
  EXPECT_THAT(refusals(refreshed(with(kLive, kStopA), managed)), IsEmpty());
}

TEST(Refresh, BlamesALoweredContainerOnTheKeyThatLowersIt) {
  const Diagnostic error = only_error(
      refreshed(kLiveNested, with(kLiveNested, {{"root.a.maximum-allocation-mb", "4096"}})).diagnostics);
  EXPECT_EQ(error.where.key, "yarn.scheduler.capacity.root.a.maximum-allocation-mb");
  EXPECT_THAT(error.message, HasSubstr("root.a.p and root.a.q from 8,192 MB to 4,096 MB"));
}

TEST(Refresh, ChecksSiblingsAgainWithWhatTheirParentKept) {
  const Keys zero_sum = with(
      kLiveNested,
      {{"root.a.p.capacity", "0"}, {"root.a.q.capacity", "0"}, {"root.a.allow-zero-capacity-sum", "true"}});
  EXPECT_THAT(refusals(refreshed(zero_sum, zero_sum)), IsEmpty());
  EXPECT_THAT(refusals(refreshed(kLiveNested, zero_sum)), ElementsAre("CAPACITY_SUM root.a"));
  const Keys twice{{"root.queues", "a,a,b"}, {"root.a.capacity", "25"}, {"root.b.capacity", "50"}};
  EXPECT_THAT(refusals(refreshed(twice, twice)), ElementsAre("CAPACITY_SUM root"));
  EXPECT_THAT(refusals(refreshed(twice, twice, HadoopVersion::k33)), IsEmpty());
}

TEST(Refresh, ComparesAmountsOnTheLiveCluster) {
  const Keys keys = with(kLiveNested, {kDominant,
                                       {"root.a.capacity", "[memory=40960,vcores=8]"},
                                       {"root.b.capacity", "[memory=40960,vcores=8]"},
                                       {"root.a.p.capacity", "[memory=30720,vcores=2]"},
                                       {"root.a.q.capacity", "[memory=20480,vcores=4]"}});
  EXPECT_THAT(refusals(start(keys)), IsEmpty());
  EXPECT_THAT(refusals(refreshed(keys, keys)), ElementsAre("CHILDREN_EXCEED_PARENT root.a"));
}

TEST(Refresh, KeepsWhatIsReadOnlyAtStart) {
  const StartUp next =
      refresh(start(kLive).tree,
              *configure(with(kLive, {kDominant}), {{"yarn.scheduler.minimum-allocation-mb", "2048"}}), {});
  EXPECT_EQ(next.tree.settings.calculator.kind(), Calculator::kMemoryOnly);
  EXPECT_EQ(next.tree.settings.min_allocation[kMemory], 1024);
  EXPECT_EQ(std::ranges::count(warned(next), "READ_AT_START"), 2);
}

TEST(Refresh, RefusesToAddOrRemoveAResourceType) {
  const Keys keys = with(kLive, {kDominant});
  const Keys gpus{{"yarn.resource-types", "yarn.io/gpu"}};
  EXPECT_THAT(refusals(refresh(start(keys).tree, *configure(keys, gpus), {})),
              ElementsAre("RESOURCE_TYPES_FIXED"));
  EXPECT_THAT(refusals(refresh(start(keys, gpus).tree, *configure(keys), {})),
              ElementsAre("RESOURCE_TYPES_FIXED"));
}

TEST(Refresh, RemovesAReservableQueueWithoutAskingAboutItsReservation) {
  const Keys reservable = with(kLive, {{"root.a.reservable", "true"}});
  for (const HadoopVersion version : kHadoopVersions) {
    const Keys live = has(version, Trait::kStopAndRemoveAtOnce) ? reservable : with(reservable, kStopA);
    EXPECT_THAT(refusals(refreshed(live, with(kOnlyB, kStopA), version)), IsEmpty());
  }
}

TEST(Refresh, WarnsThatAnOldWeightLingers) {
  const Keys weights = with(kLive, {{"root.a.capacity", "3w"}, {"root.b.capacity", "1w"}});
  EXPECT_THAT(warned(refreshed(weights, kLive)), ::testing::Contains("STALE_AFTER_REFRESH root.a"));
  EXPECT_THAT(warned(refreshed(weights, with(weights, {{"root.b.capacity", "0w"}}))),
              ::testing::Contains("STALE_AFTER_REFRESH root.b"));
}

TEST(Refresh, DoesNotReadCoreSite) {
  const ScratchFolder folder;
  folder.write("capacity-scheduler.xml", scheduler_xml(kLive));
  folder.write("core-site.xml", site_xml({{"yarn.scheduler.maximum-allocation-mb", "16384"}}));
  const std::shared_ptr<const Configuration> files = load_configuration(folder.path());
  const StartUp next = refresh(start_up(files).tree, *files, {});
  EXPECT_THAT(refusals(next), ElementsAre("ALLOCATION_LOWERED root.a"));
  EXPECT_THAT(warned(next), ::testing::Contains("NOT_READ_AT_REFRESH"));
}

}  // namespace
}  // namespace capsched::test
