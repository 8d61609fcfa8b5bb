// The allocator makes the same proposals as its slow twin, one by one, on seeded random events.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"
#include "tests/allocator/random_world.hpp"

namespace capsched::test {
namespace {

// The events must bring about each of `causes`.
void compare_with_twin(const WorldShape& shape, unsigned seeds, int steps, std::set<WaitCause> causes = {}) {
  int proposals = 0;
  int borrowed = 0;
  int of_claims = 0;
  int while_held = 0;
  for (unsigned seed = first_seed(seeds); seed < first_seed(seeds) + seeds; ++seed) {
    RandomWorld world(seed, shape);
    for (int step = 0; step < steps; ++step) {
      if (step == steps / 2) world.rebuild();
      world.step();
      ASSERT_FALSE(testing::Test::HasFailure()) << "seed " << seed << ", step " << step;
    }
    proposals += world.proposals();
    borrowed += world.borrowed();
    of_claims += world.with_claims().first;
    while_held += world.with_claims().second;
    for (const WaitCause cause : world.causes()) causes.erase(cause);
  }
  EXPECT_THAT(causes, testing::IsEmpty());
  EXPECT_EQ(borrowed > 0, shape.lending);
  EXPECT_EQ(std::min(of_claims, while_held) > 10, shape.preemption) << of_claims << " and " << while_held;
  EXPECT_GT(proposals, seeds * steps / 4) << "too little happened to prove anything";
}

TEST(Twin, AgreesOnQueuesLabelsAndGangs) { compare_with_twin({}, 12, 200); }

TEST(Twin, AgreesOnUsersWhoShareOneLeaf) {
  compare_with_twin({.nodes = 12, .queues = 2, .gang_percent = 10}, 8, 200);
}

TEST(Twin, AgreesOnRandomTopologies) {
  compare_with_twin(
      {.nodes = 14, .queues = 2, .labels = 1, .apps = 4, .gang_percent = 90, .limits_bind = false}, 24, 60);
}

TEST(Twin, AgreesOnCapsAndAdmission) {
  compare_with_twin({.nodes = 12, .caps_and_admission = true}, 12, 200);
}

TEST(Twin, AgreesOnPrioritiesAndWeights) {
  compare_with_twin({.nodes = 12, .queues = 5, .caps_and_admission = true, .priorities_and_weights = true}, 6,
                    200);
  compare_with_twin({.nodes = 12, .queues = 2, .priorities_and_weights = true}, 6, 200);
}

TEST(Twin, AgreesOnBlacklists) {
  compare_with_twin({.queues = 2, .gang_percent = 50, .blacklists = true}, 12, 150);
}

TEST(Twin, AgreesOnSubgroups) {
  compare_with_twin({.nodes = 14,
                     .queues = 2,
                     .labels = 1,
                     .apps = 4,
                     .gang_percent = 90,
                     .limits_bind = false,
                     .subgroup_percent = 90},
                    24, 60);
}

TEST(Twin, AgreesOnBorrowing) {
  compare_with_twin(
      {.nodes = 10, .labels = 3, .caps_and_admission = true, .priorities_and_weights = true, .lending = true},
      6, 150, {WaitCause::kBorrowingUserLimit});
}

TEST(Twin, AgreesOnPreferences) {
  compare_with_twin({.nodes = 12, .queues = 3, .gang_percent = 5, .blacklists = true, .preferences = true}, 6,
                    150, {WaitCause::kLocalityDelay, WaitCause::kPreferredNodesFull});
}

TEST(Twin, AgreesOnReservedNodes) {
  compare_with_twin({.nodes = 6, .queues = 4, .labels = 1, .gang_percent = 10, .patience = 2}, 6, 200,
                    {WaitCause::kClearingNodes, WaitCause::kNodesHeld});
  compare_with_twin(
      {.nodes = 28, .queues = 2, .labels = 1, .gang_percent = 0, .limits_bind = false, .patience = 1}, 1, 200,
      {WaitCause::kClearingNodes});
}

TEST(Twin, AgreesOnBorrowingPreferencesAndReservedNodesTogether) {
  compare_with_twin(
      {.caps_and_admission = true, .blacklists = true, .lending = true, .preferences = true, .patience = 2},
      6, 200);
}

TEST(Twin, AgreesWhilePreemptionHoldsRoom) {
  compare_with_twin(
      {.queues = 4, .labels = 1, .gang_percent = 30, .subgroup_percent = 30, .preemption = true}, 4, 150,
      {WaitCause::kPreempting, WaitCause::kRoomHeld});
}

TEST(Twin, AgreesWithEveryFeatureOn) {
  compare_with_twin({.nodes = 10,
                     .queues = 5,
                     .caps_and_admission = true,
                     .priorities_and_weights = true,
                     .blacklists = true,
                     .subgroup_percent = 30,
                     .lending = true,
                     .preferences = true,
                     .patience = 2,
                     .preemption = true},
                    6, 200);
}

TEST(Twin, AgreesWhenSizesOutnumberTheirClasses) {
  compare_with_twin(
      {.nodes = 5, .labels = 1, .apps = 12, .first_asks = 200, .size_steps = 24, .gang_percent = 5}, 2, 120);
  compare_with_twin({.nodes = 20,
                     .queues = 3,
                     .labels = 1,
                     .first_asks = 150,
                     .size_steps = 24,
                     .gang_percent = 5,
                     .caps_and_admission = true,
                     .blacklists = true,
                     .preferences = true,
                     .patience = 2},
                    1, 100);
}

}  // namespace
}  // namespace capsched::test
