#include "tests/analysis/lint/linted.hpp"

namespace capsched::test {
namespace {

Cluster cluster_of(Amount gibibytes, const std::string& label = "") {
  Cluster cluster;
  cluster.nodes.push_back({.name = "plain", .resources = {gibibytes * 1024, 1000}});
  if (label.empty()) return cluster;
  cluster.labels.push_back({label});
  cluster.nodes.push_back(
      {.name = "labelled", .label = id_at<LabelId>(1), .resources = {gibibytes * 1024, 1000}});
  return cluster;
}

Linted with_vector(const std::string& capacity) {
  return Linted(Keys{kVectorMode, kDominant, {"root.a.capacity", capacity}, {"root.b.capacity", "1w"}});
}

TEST(LintQueues, FindsSlipsInTheList) {
  expect_one(Linted(Keys{{"root.queues", "a,b,a"}, {"root.b.capacity", "20"}}), "^DUPLICATE_QUEUE");
  expect_one(Linted(start({{"root.queues", "a b"}, {"root.a b.capacity", "100"}})), "^ODD_QUEUE_NAME.*comma");
}

TEST(LintQueues, FindsAllocationsThatFitNothing) {
  expect_one(Linted(Keys{{"root.a.maximum-allocation", "memory=4096,vcores=2"}}),
             "^ALLOCATION_TOO_SMALL.*bytes.*memory-mb=4096");
  expect_one(Linted(Keys{{"root.a.maximum-allocation", "memory-mb=4096"}}),
             "^ALLOCATION_TOO_SMALL.*add vcores=4");
  expect_quiet(Linted(Keys{{"root.a.maximum-allocation", "memory=4G,vcores=2"}}));
}

TEST(LintVectors, SaysWhatHadoopReads) {
  expect_quiet(with_vector("[memory=40Gi, vcores=40]"));
  expect_one(with_vector("[memory=40G,vcores=40]"), "^VECTOR_MISREAD.*38,146 MB.*write memory=40Gi");
  expect_one(with_vector("[memory=40.5Gi,vcores=40%]"), "^VECTOR_MISREAD.*40,960 MB.*write memory=41472");
  expect_one(with_vector("[memory=40Gi,vcore=40]"), "^VECTOR_MISREAD.*write vcores");
  expect_one(with_vector("[vcores=40]"), "^VECTOR_MISREAD.*names no memory");
}

TEST(LintVectors, WarnsOnceOfVcoresThatAreNotCounted) {
  expect_one(Linted(Keys{{"root.a.capacity", "[memory=40Gi,vcores=4]"},
                         {"root.b.capacity", "[memory=40Gi,vcores=4]"}}),
             "^RESOURCE_NOT_COUNTED.*likewise line 4");
}

TEST(LintVectors, SaysThatZeroDoesNotDisable) {
  const Keys weights{{"root.a.capacity", "0w"}, {"root.b.capacity", "1w"}};
  expect_one(Linted(weights), "^QUEUE_NOT_DISABLED.*STOPPED");
  expect_quiet(Linted(with(weights, {{"root.a.state", "STOPPED"}})));
  expect_one(Linted(Keys{kVectorMode, {"root.a.maximum-capacity", "0"}}), "^QUEUE_NOT_DISABLED.*parent's");
}

TEST(LintLabels, ComparesCapacityAccessAndCluster) {
  const Cluster cluster = cluster_of(1000, "gpu");
  const Keys on_gpu{{"root.a.accessible-node-labels.gpu.capacity", "100"}};
  expect_quiet(Linted(on_gpu, &cluster));
  expect_one(Linted(with(on_gpu, {{"root.a.accessible-node-labels", " "}}), &cluster),
             "^LABEL_NOT_ACCESSIBLE");
  expect_one(Linted(with(on_gpu, {{"root.b.default-node-label-expression", "gpu"}}), &cluster),
             "^DEFAULT_LABEL_WITHOUT_CAPACITY");
  expect_one(Linted(Keys{}, &cluster), "^LABEL_WITHOUT_QUEUE");
  const Cluster unlabelled = cluster_of(1000);
  expect_one(Linted(on_gpu, &unlabelled), "^LABEL_NOT_IN_CLUSTER");
}

TEST(LintLabels, SeesCapacityOnHadoop33) {
  const Cluster cluster = cluster_of(1000, "gpu");
  const Cluster unlabelled = cluster_of(1000);
  const Keys on_gpu = with(kTwoLeaves, {{"root.accessible-node-labels.gpu.capacity", "100"},
                                        {"root.a.accessible-node-labels.gpu.capacity", "100"}});
  expect_quiet(Linted(start(on_gpu, {}, HadoopVersion::k33), &cluster));
  expect_one(Linted(start(on_gpu, {}, HadoopVersion::k33), &unlabelled), "^LABEL_NOT_IN_CLUSTER");
}

TEST(LintLimits, WarnsOfTheUserLimitOnlyWhereItWasOverlooked) {
  expect_quiet(Linted(Keys{}));
  expect_one(Linted(Keys{{"root.a.maximum-capacity", "80"}}), "^USER_BELOW_MAXIMUM.*80%.*40%.*factor to 2,");
  expect_quiet(Linted(Keys{{"root.a.maximum-capacity", "80"}, {"root.a.user-limit-factor", "1"}}));
}

TEST(LintLimits, FindsRoomForOnlyOneAmOrNoContainer) {
  const Cluster small = cluster_of(8);
  expect_one(Linted(Keys{}, &small), "^ONE_APPLICATION_AT_A_TIME.*likewise root.b.*at least 0.25");
  expect_quiet(Linted(Keys{{"maximum-am-resource-percent", "0.5"}}, &small));
  const Cluster large = cluster_of(100);
  expect_one(Linted(Keys{{"root.a.capacity", "5"}, {"root.b.capacity", "95"}}, &large),
             "^ONE_APPLICATION_AT_A_TIME.*for each user");
  expect_one(Linted(Keys{{"root.a.capacity", "0.5"}, {"root.b.capacity", "99.5"}}, &large),
             "^GUARANTEE_BELOW_CONTAINER.*511 MB");
}

TEST(LintLimits, RoundsLimitsAsHadoopDoes) {
  const Cluster cluster = cluster_of(100);
  const Keys am_room{{"maximum-am-resource-percent", "0.5"}};
  expect_one(Linted(with(am_room, {{"root.a.capacity", "40.5"},
                                   {"root.b.capacity", "59.5"},
                                   {"root.a.maximum-capacity", "80"}}),
                    &cluster),
             "^USER_BELOW_MAXIMUM.*one user stops at 41 GiB");
  // As a float, a tenth of 10 GiB is a little over one container, and still holds only one.
  const Cluster forty = cluster_of(40);
  expect_one(Linted(Keys{{"root.a.capacity", "25"}, {"root.b.capacity", "75"}}, &forty),
             "^ONE_APPLICATION_AT_A_TIME: root.a.*for each user");
}

TEST(LintLimits, ALeafGrowsNoFurtherThanItsAncestors) {
  const Cluster cluster = cluster_of(100);
  EXPECT_THAT(Linted(Keys{{"root.a.maximum-capacity", "120"}}, &cluster).said(),
              testing::Contains(testing::HasSubstr("root.a may grow to 100 GiB")));
}

TEST(LintLimits, FindsLeavesThatTakeNoApplications) {
  expect_one(Linted(Keys{{"maximum-applications", "2"}}), "^TAKES_NO_APPLICATIONS: root.a");
  expect_one(Linted(Keys{{"root.a.max-parallel-apps", "0"}}), "^TAKES_NO_APPLICATIONS");
  expect_one(Linted(start(with(kTwoLeaves, {{"root.a.user-limit-factor", "-1"}}), {}, HadoopVersion::k33)),
             "^TAKES_NO_APPLICATIONS.*3.4");
  expect_one(Linted(Keys{{"root.a.capacity", "0"}, {"root.b.capacity", "100"}}),
             "^QUEUE_ZERO_RESOURCE.*takes no applications");
}

}  // namespace
}  // namespace capsched::test
