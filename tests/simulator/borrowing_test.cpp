// What runs on the idle nodes of a non-exclusive label.
#include <gmock/gmock.h>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

constexpr const char* kAmsBorrow = "yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation";
constexpr const char* kTwoWorkers = R"({"requests": [{"count": 2, "resources": {"memory-mb": 1024}}]})";

/// Every node has the label.
Scenario only_spot_nodes() {
  return {{{"root.accessible-node-labels.spot.capacity", "100"},
           {"root.default.accessible-node-labels.spot.capacity", "100"}},
          R"({"labels": [{"name": "spot", "exclusive": false}],
              "nodes": [{"count": 2, "label": "spot", "resources": {"memory-mb": 8192, "vcores": 8}}]})",
          std::nullopt,
          HadoopVersion::k35,
          true};
}

TEST(LentLabel, TakesMastersOnlyIfTheSiteAndTheReleaseAllow) {
  Scenario scenario = only_spot_nodes();
  EXPECT_EQ(scenario.play(kTwoWorkers).allocations, 0);
  scenario.keys[kAmsBorrow] = "true";
  EXPECT_EQ(scenario.play(kTwoWorkers).allocations, 3);
  scenario.version = HadoopVersion::k33;
  EXPECT_EQ(scenario.play(kTwoWorkers).allocations, 0);
  scenario.version = HadoopVersion::k35;
  scenario.in_site = false;
  EXPECT_EQ(scenario.play(kTwoWorkers).allocations, 0);
}

TEST(LentLabel, AdmitsAGangWhoseMasterBorrows) {
  Scenario scenario = only_spot_nodes().under(SchedulerKind::kCapsched);
  scenario.keys[kAmsBorrow] = "true";
  EXPECT_EQ(scenario
                .play(R"({"requests": [{"count": 2, "resources": {"memory-mb": 1024}, "label": "spot",
                                            "gang": {}}]})")
                .allocations,
            3);
}

TEST(LentLabel, TakesMastersThatTheSiteSendsThereFromHadoop34) {
  Scenario scenario = only_spot_nodes();
  scenario.keys["yarn.resourcemanager.node-labels.am.default-node-label-expression"] = "spot";
  EXPECT_EQ(scenario.play(kTwoWorkers).allocations, 3);
  scenario.version = HadoopVersion::k33;
  EXPECT_EQ(scenario.play(kTwoWorkers).allocations, 0);
}

TEST(LentLabel, SaysWhoBorrowsPastItsMaximum) {
  Scenario scenario = only_spot_nodes();
  scenario.keys["root.default.accessible-node-labels.spot.maximum-capacity"] = "100";
  const std::string app =
      R"({"master": null, "requests": [{"count": 12, "resources": {"memory-mb": 1024}}]})";
  EXPECT_THAT(scenario.play(app).overdrafts, testing::IsEmpty());
  scenario.keys["root.default.accessible-node-labels.spot.maximum-capacity"] = "50";
  EXPECT_THAT(
      scenario.play(app).overdrafts,
      testing::ElementsAre(testing::ContainsRegex("root.default held 12 GiB.*spot.*maximum is 8 GiB")));
}

}  // namespace
}  // namespace capsched::sim
