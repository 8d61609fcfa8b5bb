// The expected figures are those of a ResourceManager of Hadoop 3.5.0.
#include <gtest/gtest.h>

#include "engine/placement/creation.hpp"
#include "tests/support/trees.hpp"

namespace capsched {
namespace {

const LabelTotals kSixtyFourGiB{{"", {65536, 64}}};
constexpr const char* kByDominantShare = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";

/// The memory of the guarantee and of the maximum.
std::pair<Amount, Amount> leaf_under_absolute_parent(const test::Keys& more) {
  QueueTree tree = test::start(test::with({{"root.queues", "p"},
                                           {"root.p.capacity", "[memory=20480,vcores=20]"},
                                           {"root.p.auto-create-child-queue.enabled", "true"}},
                                          more))
                       .tree;
  std::vector<Queue> plan = *plan_queues(tree, "root.p.u");
  tree = with_queues(std::move(tree), std::move(plan));
  const Partition figures = resolve(tree, kSixtyFourGiB).at(tree.by_path.at("root.p.u"), kNoLabel);
  return {figures.min[kMemory], figures.max[kMemory]};
}

TEST(CreatedAmounts, ATemplateWithoutAmountsGetsItsMaximumFromTheParentsAbsoluteOne) {
  using Figures = std::pair<Amount, Amount>;
  const test::Keys::value_type of_parent{"root.p.maximum-capacity", "[memory=40960,vcores=32]"};
  const test::Keys::value_type of_leaf{"root.p.leaf-queue-template.maximum-capacity",
                                       "[memory=10240,vcores=12]"};
  EXPECT_EQ(leaf_under_absolute_parent({of_leaf}), Figures(0, 0));
  EXPECT_EQ(leaf_under_absolute_parent({of_parent}), Figures(0, 40960));
  EXPECT_EQ(leaf_under_absolute_parent({of_parent, of_leaf}), Figures(0, 10240));
  EXPECT_EQ(leaf_under_absolute_parent({of_parent, of_leaf, {"resource-calculator", kByDominantShare}}),
            Figures(0, 12288));
  EXPECT_EQ(leaf_under_absolute_parent(
                {of_parent, {of_leaf.first, "50"}, {"root.p.leaf-queue-template.capacity", "30"}}),
            Figures(0, 40960));
}

TEST(CreatedAmounts, AParentAboveItsOwnMaximumStillCreatesQueues) {
  const StartUp started = test::start({{"legacy-queue-mode.enabled", "false"},
                                       {"resource-calculator", kByDominantShare},
                                       {"root.queues", "p"},
                                       {"root.p.capacity", "[memory=32768,vcores=1]"},
                                       {"root.p.maximum-capacity", "[memory=10240,vcores=12]"},
                                       {"root.p.auto-queue-creation-v2.enabled", "true"}});
  ASSERT_FALSE(has_errors(started.diagnostics));
  EXPECT_FALSE(check_created_amounts(started.tree, *plan_queues(started.tree, "root.p.u"), kSixtyFourGiB));
}

}  // namespace
}  // namespace capsched
