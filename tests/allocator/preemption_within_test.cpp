#include <gmock/gmock.h>

#include "tests/allocator/preemption_host.hpp"

namespace capsched::test {
namespace {

AskSpec singles(std::int64_t count, Amount size = 1) { return {.size = units(size), .count = count}; }

/// One leaf on 64 units, in which Ann has taken all that she can.
struct FilledLeaf : PreemptingHost {
  explicit FilledLeaf(const TestQueue& queue, const AskSpec& ask = singles(100))
      : PreemptingHost(8, {queue}) {
    settings.within_leaves.emplace();
    hog = run("a", ask, "ann");
    settle();
  }
  AppId hog{};
};

TEST(LeafPreemption, AHigherPriorityTakesFromItsOwnUser) {
  FilledLeaf host({"a", 64});
  const AppId equal = host.run("a", singles(10), "ann");
  const AppId urgent = host.run("a", singles(20), "ann", 1);
  EXPECT_EQ(host.converge().size(), 20);
  EXPECT_EQ(host.count(urgent), 20);
  EXPECT_EQ(host.count(equal), 0);
}

TEST(LeafPreemption, APriorityTakesFromAnotherUserOnlyIfItComesFirst) {
  FilledLeaf host({"a", 64});
  const AppId urgent = host.run("a", singles(50), "bob", 1);
  EXPECT_EQ(host.converge().size(), 0);
  host.settings.within_leaves->priority_first = true;
  EXPECT_EQ(host.converge().size(), 50);
  EXPECT_EQ(host.count(urgent), 50);
}

TEST(LeafPreemption, AUserIsTakenDownToTheLimitAndNoFurther) {
  FilledLeaf host({.path = "a", .min = 64, .minimum_user_limit_percent = 25});
  const AppId bob = host.run("a", singles(100), "bob", -1);
  const AppId cat = host.run("a", singles(100), "cat", -1);
  host.settings.within_leaves->priority_first = true;
  EXPECT_EQ(host.converge().size(), 0);
  host.settings.within_leaves->priority_first = false;
  EXPECT_EQ(host.converge().size(), 42);
  EXPECT_THAT((std::vector{host.count(host.hog), host.count(bob), host.count(cat)}),
              testing::ElementsAre(22, 22, 20));
}

TEST(LeafPreemption, UserWeightsCount) {
  FilledLeaf host({.path = "a", .min = 64, .minimum_user_limit_percent = 10, .user_weights = {{"bob", 3}}});
  const AppId bob = host.run("a", singles(100), "bob");
  host.converge();
  EXPECT_EQ(host.count(bob), 47);
}

TEST(LeafPreemption, AFairLeafEvensOutWithNoKillToSpare) {
  FilledLeaf host({.path = "a", .min = 64, .order = AppOrder::kFair});
  const AppId second = host.run("a", singles(100), "ann");
  EXPECT_EQ(host.converge().size(), 32);
  const AppId third = host.run("a", singles(100), "ann");
  const AppId small = host.run("a", singles(4), "ann");
  EXPECT_EQ(host.converge().size(), 24);
  EXPECT_THAT((std::vector{host.count(host.hog), host.count(second), host.count(third), host.count(small)}),
              testing::ElementsAre(20, 20, 20, 4));
}

TEST(LeafPreemption, MakesRoomUnderTheLeafsMaxAndTheUserLimit) {
  for (const TestQueue& queue : {TestQueue{"a", 16, 16}, TestQueue{"a", 16, 64, 1}}) {
    FilledLeaf host(queue);
    const int had = host.count(host.hog);
    const AppId urgent = host.run("a", singles(8), "ann", 1);
    EXPECT_EQ(host.converge().size(), 8);
    EXPECT_EQ(host.count(urgent), 8);
    EXPECT_EQ(host.count(host.hog), had - 8);
  }
}

TEST(LeafPreemption, UsesUpALargeVictimsRoom) {
  FilledLeaf host({"a", 64}, singles(100, 8));
  const AppId urgent = host.run("a", singles(8), "ann", 1);
  EXPECT_EQ(host.converge().size(), 1);
  EXPECT_EQ(host.count(urgent), 8);
}

TEST(LeafPreemption, ClearsARackOnlyForAGangThatFitsIt) {
  FilledLeaf host({"a", 64});
  host.run("a", {.size = units(8), .count = 3, .gang = GangSpec{3, TopologyMode::kHard, 1}}, "ann", 2);
  const AppId gang =
      host.run("a", {.size = units(8), .count = 2, .gang = GangSpec{2, TopologyMode::kHard, 1}}, "ann", 1);
  EXPECT_EQ(host.converge().size(), 16);
  EXPECT_EQ(host.placement(gang), (Placement{{0, 1}, {1, 1}}));
}

TEST(LeafPreemption, NeverTakesAnAm) {
  FilledLeaf host({"a", 64}, singles(0));
  for (int node = 0; node < 8; ++node)
    must(host.allocator.adopt({host.hog, kMasterKey, id_at<NodeId>(node), units(8)}));
  host.run("a", singles(1), "ann", 1);
  EXPECT_EQ(host.converge().size(), 0);
}

TEST(LeafPreemption, ObeysItsThresholdPaceAndExemptions) {
  FilledLeaf host({"a", 20, 20});
  host.run("a", singles(20), "ann", 1);
  host.settings.observe_only = true;
  EXPECT_EQ(host.round().notices.size(), 4);
  for (const LeafPreemption& idle :
       {LeafPreemption{.minimum_usage = 1.1F}, LeafPreemption{.share_per_round = 0},
        LeafPreemption{.exempt_leaves = {host.queue("a")}}}) {
    host.settings.within_leaves = idle;
    EXPECT_EQ(host.round().notices.size(), 0);
  }
}

}  // namespace
}  // namespace capsched::test
