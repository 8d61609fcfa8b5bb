#include "engine/placement/place.hpp"

#include <gmock/gmock.h>

#include "engine/capacity/resolve.hpp"
#include "engine/placement/creation.hpp"
#include "tests/engine/placement/fixture.hpp"

namespace capsched::test {
namespace {

/// The leaf's path, or the refusal's code.
std::string lands(const QueueTree& tree, const Submission& submission) {
  const Placement placement = place(tree, submission);
  return placement.refusal ? placement.refusal->code : placement.path;
}

QueueTree grown(QueueTree tree, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    std::vector<Queue> plan = *plan_queues(tree, path);
    tree = with_queues(std::move(tree), std::move(plan));
  }
  return tree;
}

Amount guarantee(const QueueTree& tree, const std::string& path) {
  return resolve(tree, {{"", Resources{4000, 40}}}).at(tree.find(path).value(), kNoLabel).min[kMemory];
}

TEST(Place, MapsOnlyDefaultSubmissionsWithoutOverride) {
  const Keys mapping{{"queue-mappings", "u:%user:m.%user"}};
  EXPECT_EQ(lands(tree_with(mapping), {.user = "a.b"}), "root.m.a_dot_b");
  EXPECT_EQ(lands(tree_with(mapping, {}, HadoopVersion::k33), {.user = "a.b"}), "root.m.a.b");
  EXPECT_EQ(lands(tree_with(mapping), {.user = "al", .queue = "a"}), "root.a");
  EXPECT_EQ(lands(tree_with(with(mapping, {{"queue-mappings-override.enable", "true"}})),
                  {.user = "al", .queue = "a"}),
            "root.m.al");
}

TEST(Place, CreatesWithinTheDepthAndOnlyByRuleUnderAManagedParent) {
  const QueueTree tree = tree_with({});
  EXPECT_EQ(lands(tree, {.user = "al", .queue = "root.f.x.y"}), "root.f.x.y");
  EXPECT_EQ(lands(tree, {.user = "al", .queue = "root.f.x.y.z"}), "CANNOT_CREATE_QUEUE");
  EXPECT_EQ(lands(tree, {.user = "al", .queue = "f.x"}), "CANNOT_CREATE_QUEUE");
  EXPECT_EQ(lands(tree, {.user = "al", .queue = "root.m.x"}), "CANNOT_CREATE_QUEUE");
}

TEST(Place, CountsAWildcardTemplatesAcl) {
  const QueueTree tree = tree_with(
      with(kClosedRoot, {{"root.*.auto-queue-creation-v2.parent-template.acl_submit_applications", "al"}}),
      kAclsOn);
  EXPECT_EQ(lands(tree, {.user = "al", .queue = "root.f.x.y"}), "root.f.x.y");
  EXPECT_EQ(lands(tree, {.user = "al", .queue = "root.f.x"}), "ACCESS_DENIED");
}

TEST(Creation, KeepsIdsAndSharesByWeight) {
  const QueueTree before = tree_with({{"root.f.y.capacity", "3w"}});
  const QueueTree after = grown(before, {"root.f.x", "root.f.y"});
  EXPECT_EQ(after.find("a"), before.find("a"));
  EXPECT_EQ(guarantee(after, "x"), 250);
  EXPECT_EQ(guarantee(after, "y"), 750);
  EXPECT_EQ(after.queues.back().user_limit_factor, -1);
}

TEST(Creation, OutsideLegacyModeAQueueWithoutACapacityHasAMaximumOfAHundredPercent) {
  const auto most_vcores = [](const Keys& keys) {
    const QueueTree tree =
        grown(tree_with(with({{"legacy-queue-mode.enabled", "false"}}, keys)), {"root.f.x"});
    return resolve(tree, {{"", Resources{4000, 24}}}).at(tree.find("x").value(), kNoLabel).max[kVcores];
  };
  const Keys half{{"root.f.auto-queue-creation-v2.template.maximum-capacity", "50"}};
  EXPECT_EQ(most_vcores(half), 24);
  EXPECT_EQ(most_vcores(with(half, {{"root.f.auto-queue-creation-v2.template.capacity", "1w"}})), 12);
  // It goes through the label's total and back: 24 x (19 / 24) falls just short of 19.
  EXPECT_EQ(most_vcores({{"root.f.maximum-capacity", "[memory=4000,vcores=19]"}}), 18);
}

TEST(Creation, GivesNothingOrRefusesOnceTheParentIsUsedUp) {
  const Keys half{{"root.m.leaf-queue-template.capacity", "50"}};
  const QueueTree tree = grown(tree_with(half), {"root.m.x", "root.m.y", "root.m.z"});
  EXPECT_EQ(guarantee(tree, "y"), 500);
  EXPECT_EQ(guarantee(tree, "z"), 0);
  for (const Keys::value_type& limit :
       Keys{{"root.m.auto-create-child-queue.fail-on-exceeding-parent-capacity", "true"},
            {"root.m.auto-create-child-queue.max-queues", "2"}})
    EXPECT_FALSE(plan_queues(grown(tree_with(with(half, {limit})), {"root.m.x", "root.m.y"}), "root.m.z"));
}

}  // namespace
}  // namespace capsched::test
