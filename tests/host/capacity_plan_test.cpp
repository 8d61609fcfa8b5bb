#include "capsched/capacity_plan.hpp"

#include <gtest/gtest.h>

namespace capsched {
namespace {

CapacityPlan plan_with(const std::string& b_capacity) {
  return CapacityPlan({{"yarn.scheduler.capacity.root.queues", "a,b"},
                       {"yarn.scheduler.capacity.root.a.capacity", "1w"},
                       {"yarn.scheduler.capacity.root.b.capacity", b_capacity, "queues.conf", 7}});
}

TEST(CapacityPlan, ResolvesAHostsProperties) {
  const CapacityPlan plan = plan_with("3w");
  ASSERT_TRUE(plan.accepted());
  EXPECT_EQ(plan.queues().at(2).path, "root.b");
  const Result<Guarantees> guarantees = plan.resolve({{"", {8192, 8}}});
  ASSERT_TRUE(guarantees);
  EXPECT_EQ(guarantees->by_label.at(0).at(2).min, (Resources{6144, 6}));
}

TEST(CapacityPlan, ReturnsErrorsAndNeverThrows) {
  const CapacityPlan rejected = plan_with("three");
  EXPECT_FALSE(rejected.accepted());
  EXPECT_EQ(rejected.resolve({{"", {8192, 8}}}).error().where.line, 7);
  EXPECT_FALSE(plan_with("3w").resolve({}));
  EXPECT_FALSE(plan_with("3w").resolve({{"", {-1, 8}}}));
  EXPECT_EQ(CapacityPlan({{std::string(5000, 'k'), "1"}}).diagnostics().at(0).code, "LIMIT_EXCEEDED");
}

}  // namespace
}  // namespace capsched
