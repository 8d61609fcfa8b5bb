#include <gmock/gmock.h>

#include "core/input_error.hpp"
#include "engine/start_up/start_up.hpp"
#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

/// root = {p = {a, b}, q}
const Keys kSound{{"root.queues", "p,q"},   {"root.p.capacity", "60"},   {"root.q.capacity", "40"},
                  {"root.p.queues", "a,b"}, {"root.p.a.capacity", "50"}, {"root.p.b.capacity", "50"}};

/// The last of `changes` is the key at fault.
void expect_rejected(const Keys& changes, const std::string& code, const std::string& words) {
  const Keys keys = with(kSound, changes);
  const Diagnostic error = only_error(start(keys).diagnostics);
  EXPECT_EQ(error.code, code);
  EXPECT_EQ(error.where.line, keys.size() + 1) << error;
  EXPECT_THAT(error.message + "; " + error.fix, testing::HasSubstr(words));
}

TEST(StartUp, RefusesCapacitiesThatItCannotRead) {
  expect_rejected({{"root.q.capacity", "40%"}}, "NOT_A_NUMBER", "percent sign; write 40");
  expect_rejected({{"root.q.capacity", "101"}}, "BAD_CAPACITY", "from 0 to 100");
  expect_rejected({{"root.q.capacity", "2W"}}, "BAD_CAPACITY", "write 2w");
  expect_rejected({{"root.q.capacity", "10001w"}}, "BAD_CAPACITY", "from 0 to 10000");
  expect_rejected({{"root.q.capacity", "[memory=4096,vcores=2"}}, "BAD_CAPACITY",
                  "write [memory=4096,vcores=2]");
  expect_rejected({{"root.q.capacity", "[memory=1.5,vcores=2]"}}, "BAD_CAPACITY", "\"memory=1.5\"");
  expect_rejected({{"root.q.maximum-capacity", "2w"}}, "BAD_CAPACITY", "a maximum cannot");
  expect_rejected({{"root.q.accessible-node-labels.x.capacity", "100"},
                   {"root.q.accessible-node-labels.x.maximum-capacity", "-1"}},
                  "BAD_CAPACITY", "write 100");
}

TEST(StartUp, HoldsSiblingsToOneKindAndOneHundred) {
  expect_rejected({{"root.p.b.capacity", "40"}}, "CAPACITY_SUM", "total 90, not 100: a 50 and b 40");
  expect_rejected({{"root.p.b.capacity", "1w"}}, "MIXED_CAPACITY_KINDS", "root.p.a has \"50\"");
  expect_rejected({{"root.q.capacity", "100"}, {"root.p.capacity", "0"}}, "CAPACITY_SUM",
                  "allow-zero-capacity-sum");
  EXPECT_THAT(start(with(kSound, {{"root.p.b.capacity", "49.96"}})).diagnostics, testing::IsEmpty());
}

TEST(StartUp, HoldsAmountsWithinTheirParentsAndMaximums) {
  const Keys amounts{{"root.p.capacity", "[memory=8,vcores=8]"},
                     {"root.q.capacity", "[memory=8,vcores=8]"},
                     {"root.p.a.capacity", "[memory=4,vcores=4]"},
                     {"root.p.b.capacity", "[memory=4,vcores=4]"}};
  expect_rejected(with(amounts, {{"root.p.capacity", "[memory=7,vcores=8]"}}), "CHILDREN_EXCEED_PARENT",
                  "ask for 8 MB");
  expect_rejected(
      with(amounts, {{"root.q.maximum-capacity", "[memory=6]"}, {"root.q.capacity", "[memory=8]"}}),
      "MIN_ABOVE_MAX", "maximum of 6 MB");
  expect_rejected(with(amounts, {{"root.p.maximum-capacity", "[memory=9]"},
                                 {"root.p.a.maximum-capacity", "[memory=10]"}}),
                  "MAX_ABOVE_PARENT", "9 MB");
}

TEST(StartUp, ChecksTheOtherQueueKeys) {
  expect_rejected({{"root.q.state", "DRAINING"}}, "BAD_STATE", "RUNNING or STOPPED");
  expect_rejected({{"root.p.state", "stopped"}, {"root.p.a.state", "RUNNING"}}, "BAD_STATE", "under root.p");
  expect_rejected({{"root.p.accessible-node-labels", "x"}, {"root.p.a.accessible-node-labels", "x,y"}},
                  "BAD_LABEL", "remove y");
  expect_rejected({{"root.q.accessible-node-labels", " "}, {"root.q.default-node-label-expression", "x"}},
                  "BAD_LABEL", "no labels");
  expect_rejected({{"root.q.accessible-node-labels.x", "50"}}, "BAD_LABEL", "a setting after the label");
  expect_rejected({{"root.q.maximum-allocation-mb", "9000"}}, "BAD_ALLOCATION", "8,192 MB");
  expect_rejected({{"root.q.maximum-allocation", "[memory=4096,vcores=2]"}}, "BAD_ALLOCATION",
                  "write memory-mb=4096,vcores=2");
  expect_rejected(
      {{"root.maximum-application-lifetime", "60"}, {"root.q.default-application-lifetime", "61"}},
      "BAD_LIFETIME", "60 seconds");
  expect_rejected({{"root.q.user-settings.first.last.weight", "2"}}, "BAD_USER_WEIGHT", "at most 50");
  expect_rejected({{"root.q.maximum-am-resource-percent", "20%"}}, "NOT_A_NUMBER", "write 0.2");
  expect_rejected({{"root.p.ordering-policy", "fair"}}, "UNKNOWN_CLASS", "is a parent");
  expect_rejected({{"root.p.reservable", "true"}}, "RESERVABLE_PARENT", "only a leaf");
  expect_rejected({{"resource-calculator", "DominantResourceCalculator"}}, "UNKNOWN_CLASS",
                  "write org.apache.hadoop.yarn.util.resource.Dominant");
}

TEST(StartUp, CustomResourcesNeedTheDominantCalculator) {
  EXPECT_EQ(only_error(start(kSound, {{"yarn.resource-types", "yarn.io/gpu"}}).diagnostics).code,
            "BAD_RESOURCE_TYPE");
  const StartUp started = start(with(kSound, {kDominant}), {{"yarn.resource-types", "yarn.io/gpu"}});
  EXPECT_EQ(started.tree[kRootQueue].max_allocation, (Resources{8192, 4, kUnlimited}));
}

TEST(StartUp, ReportsEveryIndependentProblemAndNoKnockOnOne) {
  const StartUp started = start(
      with(kSound, {{"root.p.a.capacity", "50%"}, {"root.q.state", "PAUSED"}, {"root.q.capacity", "30"}}));
  EXPECT_THAT(
      summaries(started.diagnostics, Severity::kError),
      testing::UnorderedElementsAre("NOT_A_NUMBER root.p.a", "BAD_STATE root.q", "CAPACITY_SUM root"));
}

TEST(StartUp, SettingsAreInherited) {
  const StartUp started = start(with(kSound, {{"root.p.state", "STOPPED"},
                                              {"root.p.maximum-allocation-mb", "2048"},
                                              {"root.p.user-settings.ann.weight", "0.5"}}));
  const Queue& leaf = started.tree[started.tree.find("a").value()];
  EXPECT_EQ(leaf.state, QueueState::kStopped);
  EXPECT_EQ(leaf.max_allocation, (Resources{2048, 4}));
  EXPECT_EQ(leaf.weight_of("ann"), 0.5F);
}

TEST(StartUp, RefusesATreeThatDoublesAtEveryLevel) {
  Keys keys;
  for (std::string path = "root"; keys.size() < 40; path += ".a") keys.emplace_back(path + ".queues", "a,a");
  EXPECT_THROW(start(keys), InputError);
}

}  // namespace
}  // namespace capsched::test
