#include "engine/capacity/live_resolution.hpp"

#include <gtest/gtest.h>

#include <random>
#include <tuple>

#include "engine/placement/creation.hpp"
#include "tests/support/trees.hpp"

namespace capsched {
namespace {

auto comparable(const Partition& figures) {
  return std::tuple(figures.min, figures.max, std::to_string(figures.absolute_capacity),
                    std::to_string(figures.absolute_max_capacity));
}

/// Leaves most figures unasked after each change, so that they miss several.
void follow_random_changes(test::Keys keys, const char* legacy, HadoopVersion version = HadoopVersion::k35) {
  keys.insert(keys.end(),
              {{"legacy-queue-mode.enabled", legacy},
               {"resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"},
               {"root.accessible-node-labels.gpu.capacity", "100"}});
  StartUp started = test::start(keys, {}, version);
  ASSERT_FALSE(has_errors(started.diagnostics)) << started.diagnostics.front();
  QueueTree& tree = started.tree;
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  LabelTotals cluster{{"", {8192, 8}}, {"gpu", {8192, 8}}};
  LiveResolution live(tree, cluster);
  for (int step = 0; step < 60; ++step) {
    if (tree.at_path("root.b")->creates_queues && step % 3 == 0) {
      const bool deep = step % 12 >= 6 && tree.at_path("root.b")->is_flexible_parent();
      Result<std::vector<Queue>> plan = plan_queues(
          tree, (deep ? "root.b.p" + std::to_string(step / 12) : "root.b") + ".q" + std::to_string(step));
      ASSERT_TRUE(plan) << plan.error();
      tree = with_queues(std::move(tree), std::move(*plan));
      live.follow_new_queues();
    } else {
      const std::size_t label = random() % 2;
      cluster[label].total = {static_cast<Amount>(random() % 4 * random() % 20'000),
                              static_cast<Amount>(random() % 30)};
      live.set_total(id_at<LabelId>(label), cluster[label].total);
    }
    const Resolution whole = resolve(tree, cluster);
    for (std::size_t cell = 0; cell < tree.queues.size() * 2; ++cell) {
      if (step % 4 != 0 && random() % 8 != 0) continue;
      const auto queue = id_at<QueueId>(cell / 2);
      const auto label = id_at<LabelId>(cell % 2);
      ASSERT_EQ(comparable(live.at(queue, label)), comparable(whole.at(queue, label)))
          << tree[queue].path << " on label " << cell % 2 << ", step " << step << ", legacy " << legacy;
      if (!tree[queue].is_leaf()) continue;
      ASSERT_EQ(live.max_applications(queue).per_queue, whole.max_applications[cell / 2].per_queue);
    }
  }
}

/// Two equal siblings around an odd one, and an equal one after them.
test::Keys siblings(const std::string& equal, const std::string& odd) {
  test::Keys keys{{"root.queues", "a,b,c,d"}};
  for (const std::string queue : {"root.a", "root.b", "root.c", "root.d"}) {
    keys.emplace_back(queue + ".capacity", queue == "root.b" ? odd : equal);
    keys.emplace_back(queue + ".accessible-node-labels.gpu.capacity", queue == "root.b" ? odd : equal);
  }
  return keys;
}

test::Keys creating(const std::string& capacity, const std::string& key, const std::string& templated) {
  test::Keys keys = siblings(capacity, capacity);
  keys.emplace_back("root.b." + key + ".enabled", "true");
  const bool is_flexible = key == "auto-queue-creation-v2";
  const std::string prefix = "root.b." + (is_flexible ? key + ".template" : "leaf-queue-template");
  keys.emplace_back(prefix + ".capacity", templated);
  return keys;
}

TEST(LiveResolution, FollowsTheTotalsAsAFreshResolutionWould) {
  for (const char* legacy : {"true", "false"}) {
    follow_random_changes(siblings("20", "40"), legacy);
    follow_random_changes(siblings("1w", "2w"), legacy);
    follow_random_changes(siblings("[memory=4096,vcores=1]", "[memory=2048,vcores=5]"), legacy);
  }
  follow_random_changes(siblings("[memory=1w,vcores=3]", "[memory=2048,vcores=50%]"), "false");
  follow_random_changes(siblings("[memory=4096,vcores=1]", "[memory=2048,vcores=5]"), "true",
                        HadoopVersion::k33);
}

TEST(LiveResolution, FollowsAutoCreationAsAFreshResolutionWould) {
  for (const char* legacy : {"true", "false"}) {
    follow_random_changes(creating("1w", "auto-queue-creation-v2", "1w"), legacy);
    follow_random_changes(creating("1w", "auto-queue-creation-v2", "0.1w"), legacy);
    follow_random_changes(creating("25", "auto-create-child-queue", "15"), legacy);
    follow_random_changes(
        creating("[memory=4096,vcores=4]", "auto-create-child-queue", "[memory=1024,vcores=1]"), legacy);
  }
  follow_random_changes(creating("1w", "auto-queue-creation-v2", "30"), "false");
}

}  // namespace
}  // namespace capsched
