#include <gtest/gtest.h>

#include "engine/limits/am_limit.hpp"
#include "engine/limits/application_counts.hpp"
#include "engine/limits/leaf_user_limit.hpp"
#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

constexpr Amount kGiB = 1024;

/// The leaf root.a, which has an eighth of the cluster unless `changes` say otherwise.
struct LimitedLeaf : Resolved {
  Resources total;

  LimitedLeaf(const Keys& changes, Amount memory, HadoopVersion version = HadoopVersion::k35)
      : Resolved(
            start(with({{"root.queues", "a,b"}, {"root.a.capacity", "12.5"}, {"root.b.capacity", "87.5"}},
                       changes),
                  {}, version),
            {{"", {memory, 64}}}),
        total{memory, 64} {}

  [[nodiscard]] const Queue& leaf() const { return tree[id("a")]; }
  [[nodiscard]] Amount user_limit(float weight = 1) const {
    return user_ceiling(tree.settings, leaf(), at("a").min, at("a").max, total, weight).limit[kMemory];
  }
  [[nodiscard]] Amount user_am_limit(float weight, int users) const {
    return AmLimit(tree.settings, leaf(), "", at("a").min)
        .of_user(weight, users, at("a").am_limit, total)[kMemory];
  }
  [[nodiscard]] const ApplicationCounts& counts() const {
    return resolution.max_applications[index_of(id("a"))];
  }
  [[nodiscard]] std::optional<FullCount::Scope> full_at(const ApplicationsPresent& present) const {
    const std::optional<FullCount> full = full_count(tree, leaf(), counts(), present);
    return full ? std::optional(full->scope) : std::nullopt;
  }
};

TEST(UserCeiling, IsRoundedUpToTheMinimumAllocation) {
  const LimitedLeaf queue({{"root.a.user-limit-factor", "1.5"}}, 12 * kGiB);
  EXPECT_EQ(queue.min("a")[kMemory], 1536);
  EXPECT_EQ(queue.user_limit(), 3072);
  EXPECT_EQ(queue.user_limit(0.5F), 1024);
}

TEST(UserCeiling, WithoutAFactorIsTheMaximumRoundedDown) {
  EXPECT_EQ(LimitedLeaf({{"root.a.user-limit-factor", "-1"}}, 12 * kGiB + 500).user_limit(), 12 * kGiB);
}

TEST(UserCeiling, WithoutAGuaranteeIsTheMaximumButOn33AMultipleOfOneContainer) {
  const Keys keys{{"root.a.capacity", "0"}, {"root.b.capacity", "100"}, {"root.a.user-limit-factor", "2"}};
  EXPECT_EQ(LimitedLeaf(keys, 12 * kGiB).user_limit(), 12 * kGiB);
  EXPECT_EQ(LimitedLeaf(keys, 12 * kGiB, HadoopVersion::k33).user_limit(), 2 * kGiB);
}

TEST(AmLimit, OfAQueueIsAShareOfItsHeadroomOrGuarantee) {
  const LimitedLeaf queue({}, 800 * kGiB);
  const AmLimit limit(queue.tree.settings, queue.leaf(), "", queue.at("a").min);
  EXPECT_EQ(queue.at("a").am_limit[kMemory], 80 * kGiB);
  EXPECT_EQ(limit.of_queue({201 * kGiB, 1}, {})[kMemory], 21 * kGiB);
  EXPECT_EQ(limit.of_queue({50 * kGiB, 1}, {})[kMemory], 10 * kGiB);
}

TEST(AmLimit, OfAUserIsAPartOfTheGuaranteesShareAndAtMostTheQueues) {
  const Keys shared{{"root.a.minimum-user-limit-percent", "25"}, {"root.a.user-limit-factor", "2"}};
  const LimitedLeaf queue(shared, 800 * kGiB);
  EXPECT_EQ(queue.user_am_limit(1, 1), 20 * kGiB);
  EXPECT_EQ(queue.user_am_limit(1, 2), 10 * kGiB);
  EXPECT_EQ(queue.user_am_limit(1, 9), 5 * kGiB);
  EXPECT_EQ(queue.user_am_limit(2, 9), 10 * kGiB);
  EXPECT_EQ(LimitedLeaf({{"root.a.user-limit-factor", "50"}}, 800 * kGiB).user_am_limit(1, 1), 80 * kGiB);
  EXPECT_EQ(LimitedLeaf(with(shared, {{"root.a.user-limit-factor", "-1"}}), 800 * kGiB).user_am_limit(1, 9),
            10 * kGiB);
}

TEST(AmLimit, LetsTheFirstAmStartWhateverItsSize) {
  const ResourceCalculator calculator(Calculator::kDominant, {1024, 1}, 2);
  EXPECT_EQ(am_excess(calculator, {}, {8192, 8}, {2048, 2}), std::nullopt);
  EXPECT_EQ(am_excess(calculator, {1024, 1}, {1024, 1}, {2048, 2}), std::nullopt);
  EXPECT_EQ(am_excess(calculator, {1024, 1}, {1024, 2}, {2048, 2}), kVcores);
}

TEST(ApplicationCounts, OfAUserFollowFromThePercentAndTheFactor) {
  const auto per_user = [](const char* percent, const char* factor,
                           HadoopVersion version = HadoopVersion::k35) {
    return LimitedLeaf({{"root.a.maximum-applications", "100"},
                        {"root.a.minimum-user-limit-percent", percent},
                        {"root.a.user-limit-factor", factor}},
                       8 * kGiB, version)
        .counts()
        .per_user;
  };
  EXPECT_EQ(per_user("25", "2"), 50);
  EXPECT_EQ(per_user("100", "2"), 100);
  EXPECT_EQ(per_user("25", "-1"), 100);
  EXPECT_EQ(per_user("25", "-1", HadoopVersion::k33), -25);
}

TEST(ApplicationCounts, AreTriedFromTheClusterDownToTheUser) {
  const LimitedLeaf queue({{"maximum-applications", "80"}, {"root.a.minimum-user-limit-percent", "50"}},
                          8 * kGiB);
  EXPECT_EQ(queue.full_at({79, 9, 4}), std::nullopt);
  EXPECT_EQ(queue.full_at({79, 9, 5}), FullCount::Scope::kUser);
  EXPECT_EQ(queue.full_at({79, 10, 5}), FullCount::Scope::kQueue);
  EXPECT_EQ(queue.full_at({80, 10, 5}), FullCount::Scope::kCluster);
}

TEST(ApplicationCounts, AUsersOwnMaxParallelAppsOverridesTheDefault) {
  const LimitedLeaf queue({{"user.max-parallel-apps", "3"}, {"user.ann.max-parallel-apps", "7"}}, 8 * kGiB);
  EXPECT_EQ(max_parallel_apps_of(queue.tree.settings, "ann"), 7);
  EXPECT_EQ(max_parallel_apps_of(queue.tree.settings, "bob"), 3);
  EXPECT_EQ(max_parallel_apps_key("ann"), "yarn.scheduler.capacity.user.ann.max-parallel-apps");
}

}  // namespace
}  // namespace capsched::test
