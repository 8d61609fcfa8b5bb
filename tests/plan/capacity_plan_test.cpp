#include "capsched/capacity_plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>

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

TEST(CapacityPlan, NormalizesASize) {
  EXPECT_EQ(plan_with("3w").normalize({1500, 3}), (Resources{2048, 1}));
  EXPECT_TRUE(plan_with("three").normalize({1500, 3}).is_zero());
}

TEST(CapacityPlan, ReturnsErrorsAndNeverThrows) {
  const CapacityPlan rejected = plan_with("three");
  EXPECT_FALSE(rejected.accepted());
  EXPECT_EQ(rejected.resolve({{"", {8192, 8}}}).error().where.line, 7);
  EXPECT_FALSE(plan_with("3w").resolve({}));
  EXPECT_FALSE(plan_with("3w").resolve({{"", {-1, 8}}}));
  EXPECT_EQ(CapacityPlan({{std::string(5000, 'k'), "1"}}).diagnostics().at(0).code, "LIMIT_EXCEEDED");
}

CapacityPlan plan_of(const std::vector<std::pair<std::string, std::string>>& settings,
                     std::string_view release = "3.5") {
  std::vector<ConfigProperty> properties;
  properties.reserve(settings.size());
  for (const auto& [key, value] : settings)
    properties.push_back({key.starts_with("root.") ? "yarn.scheduler.capacity." + key : key, value});
  return CapacityPlan(properties, release);
}

bool has_code(const Diagnostics& diagnostics, std::string_view code) {
  return std::ranges::count(diagnostics, code, &Diagnostic::code) > 0;
}

TEST(CapacityPlan, JudgesAsTheHostsRelease) {
  const std::vector<std::pair<std::string, std::string>> weights{{"root.queues", "a"},
                                                                 {"root.a.capacity", "1w"}};
  EXPECT_TRUE(plan_of(weights, "3.4.2").accepted());
  EXPECT_FALSE(plan_of(weights, "3.3.6").accepted());
  EXPECT_TRUE(plan_of(weights, "3.30.0").accepted());
}

TEST(CapacityPlan, GivesCreatedQueuesTheirTemplatesCapabilitiesAndProtection) {
  const CapacityPlan configured =
      plan_of({{"root.queues", "users"},
               {"root.users.capacity", "1w"},
               {"root.users.disable_preemption", "true"},
               {"root.users.auto-queue-creation-v2.enabled", "true"},
               {"root.users.auto-queue-creation-v2.leaf-template.ordering-policy", "fair"},
               {"capsched.root.users.ann.capability", "[vcores=3]"},
               {"yarn.resourcemanager.scheduler.monitor.enable", "true"}});
  const CapacityPlan plan = configured.with_created({"root.users.ann", "root.nowhere.bob", "root.users.ann"});
  EXPECT_EQ(configured.queues().size(), 2U);
  ASSERT_EQ(plan.queue_specs().size(), 3U);
  EXPECT_EQ(plan.queue_specs()[2].parent, QueueId{1});
  EXPECT_EQ(plan.queue_specs()[2].order, AppOrder::kFair);
  EXPECT_EQ(plan.capability(QueueId{2}, "").at(0).most, 3);
  EXPECT_TRUE(plan.capability(QueueId{3}, "").empty());
  EXPECT_EQ(plan.preemption()->value().settings.protected_leaves, std::vector{QueueId{2}});
}

TEST(CapacityPlan, GivesWhatAQueueDoesNotLend) {
  const CapacityPlan plan =
      plan_of({{"root.queues", "a"}, {"root.a.capacity", "100"}, {"capsched.root.a.lending-limit", "25%"}});
  EXPECT_EQ(plan.unlent_at("root.a", "", {4096, 4}), (Resources{3072, 3}));
  EXPECT_TRUE(plan.unlent_at("root.a", "gpu", {4096, 4}).is_zero());
  EXPECT_TRUE(plan.unlent_at("root", "", {4096, 4}).is_zero());
}

TEST(CapacityPlan, WarnsWithAndWithoutACluster) {
  const CapacityPlan plan = plan_of({{"root.queues", "a"},
                                     {"root.a.capacity", "100"},
                                     {"root.a.capasity", "1"},
                                     {"capsched.root.a.capability", "[vcores=3]"}});
  EXPECT_TRUE(has_code(plan.warnings(), "UNKNOWN_KEY"));
  EXPECT_FALSE(has_code(plan.warnings(), "CAPABILITY_BELOW_GUARANTEE"));
  EXPECT_TRUE(has_code(plan.warnings({{"", {8192, 8}}}), "CAPABILITY_BELOW_GUARANTEE"));
}

TEST(CapacityPlan, WarnsOfLabelsOnWhichQueuesAndClusterDisagree) {
  const CapacityPlan plan = plan_of({{"root.queues", "a"},
                                     {"root.a.capacity", "100"},
                                     {"root.accessible-node-labels.gpu.capacity", "100"},
                                     {"root.a.accessible-node-labels.gpu.capacity", "100"},
                                     {"root.a.accessible-node-labels.gpu.maximum-capacity", "100"}});
  const Diagnostics misspelt = plan.warnings({{"", {8192, 8}}, {"gpus", {8192, 8}}});
  EXPECT_TRUE(has_code(misspelt, "LABEL_NOT_IN_CLUSTER"));
  EXPECT_TRUE(has_code(misspelt, "LABEL_WITHOUT_QUEUE"));
  EXPECT_FALSE(has_code(plan.warnings({{"", {8192, 8}}, {"gpu", {8192, 8}}}), "LABEL_NOT_IN_CLUSTER"));
}

TEST(CapacityPlan, NotesThatBorrowingPassesAMaximumOnlyOnANonExclusiveLabel) {
  const CapacityPlan plan = plan_of({{"root.queues", "a,b"},
                                     {"root.a.capacity", "50"},
                                     {"root.b.capacity", "50"},
                                     {"root.accessible-node-labels.gpu.capacity", "100"},
                                     {"root.a.accessible-node-labels.gpu.capacity", "50"},
                                     {"root.a.accessible-node-labels.gpu.maximum-capacity", "50"},
                                     {"root.b.accessible-node-labels.gpu.capacity", "50"}});
  const std::vector<LabelResources> cluster{{"", {8192, 8}}, {"gpu", {8192, 8}}};
  EXPECT_TRUE(has_code(plan.warnings(cluster, {"gpu"}), "BORROWING_IGNORES_MAXIMUM"));
  EXPECT_FALSE(has_code(plan.warnings(cluster), "BORROWING_IGNORES_MAXIMUM"));
}

TEST(CapacityPlan, LetsMastersBorrowFromHadoop34) {
  std::vector<std::pair<std::string, std::string>> keys{{"root.queues", "a"}, {"root.a.capacity", "100"}};
  EXPECT_FALSE(plan_of(keys).masters_borrow());
  keys.emplace_back("yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation", " True ");
  EXPECT_TRUE(plan_of(keys).masters_borrow());
  EXPECT_TRUE(plan_of(keys, "3.4.2").masters_borrow());
  EXPECT_FALSE(plan_of(keys, "3.3.6").masters_borrow());
}

}  // namespace
}  // namespace capsched
