// The allocator makes the same proposals as its slow twin, one by one, on seeded random events.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"
#include "tests/allocator/random_world.hpp"

namespace capsched::test {
namespace {

// The events must bring about each of `causes` and `feats`. Some are rare, so further seed sets need not.
void compare_with_twin(const WorldShape& shape, unsigned seeds, int steps, std::set<WaitCause> causes = {},
                       std::set<Feat> feats = {}) {
  int proposals = 0;
  int borrowed = 0;
  int of_claims = 0;
  int while_held = 0;
  for (unsigned seed = first_seed(seeds); seed < first_seed(seeds) + seeds; ++seed) {
    RandomWorld world(seed, shape);
    for (int step = 0; step < steps; ++step) {
      if (step == steps / 2) world.rebuild();
      EXPECT_NO_THROW(world.step());
      ASSERT_FALSE(testing::Test::HasFailure()) << "seed " << seed << ", step " << step;
    }
    proposals += world.proposals();
    borrowed += world.borrowed();
    of_claims += world.with_claims().first;
    while_held += world.with_claims().second;
    for (const WaitCause cause : world.causes()) causes.erase(cause);
    for (const Feat feat : world.feats()) feats.erase(feat);
  }
  if (first_seed(seeds) == 1) {
    EXPECT_THAT(causes, testing::IsEmpty());
    EXPECT_THAT(feats, testing::IsEmpty());
    EXPECT_EQ(std::min(of_claims, while_held) > 10, shape.preemption) << of_claims << " and " << while_held;
  }
  EXPECT_EQ(borrowed > 0, shape.borrowing);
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
  compare_with_twin({.nodes = 12, .caps_and_admission = true}, 6, 200);
  compare_with_twin({.nodes = 6,
                     .queues = 3,
                     .labels = 1,
                     .caps_and_admission = true,
                     .priorities_and_weights = true,
                     .job_percent = 25},
                    4, 150, {WaitCause::kAdmissionMaximum, WaitCause::kAdmissionNoDomain},
                    {Feat::kAdmittedLate});
}

TEST(Twin, AgreesOnTheAmsOfGangs) {
  WorldShape shape{.nodes = 4,
                   .queues = 2,
                   .labels = 1,
                   .gang_percent = 5,
                   .limits_bind = false,
                   .subgroup_percent = 30,
                   .am_percent = 80,
                   .job_percent = 50};
  compare_with_twin(shape, 5, 100, {WaitCause::kAmInTheWay}, {Feat::kAmMoved});
  shape.nodes = 6;
  shape.labels = 2;
  shape.borrowing = shape.preferences = true;
  shape.patience = 2;
  compare_with_twin(shape, 5, 100, {WaitCause::kAmInTheWay}, {Feat::kAmMoved});
}

TEST(Twin, AgreesOnLendingLimits) {
  compare_with_twin({.labels = 1, .lending_limits = true}, 4, 150, {WaitCause::kLendingLimit});
  compare_with_twin({.caps_and_admission = true, .borrowing = true, .patience = 2, .lending_limits = true}, 6,
                    150,
                    {WaitCause::kLendingLimit, WaitCause::kAdmissionLendingLimit, WaitCause::kClearingNodes});
}

TEST(Twin, AgreesWhileRoomIsHeldForGangs) {
  compare_with_twin({.nodes = 6,
                     .queues = 3,
                     .labels = 1,
                     .gang_percent = 40,
                     .subgroup_percent = 20,
                     .patience = 1000,
                     .am_percent = 20,
                     .tick = 500},
                    8, 200, {WaitCause::kHoldingRoom, WaitCause::kHeldForGang},
                    {Feat::kHoldPlannedAnew, Feat::kHeldGangStarted, Feat::kTurnBesideHold,
                     Feat::kSharePassed, Feat::kBackfillWithAm, Feat::kBackfillInTime, Feat::kStallEnded});
}

TEST(Twin, AgreesWhileRoomIsHeldForLargeContainers) {
  compare_with_twin({.nodes = 3,
                     .queues = 2,
                     .labels = 1,
                     .gang_percent = 0,
                     .limits_bind = false,
                     .patience = 1,
                     .am_percent = 30},
                    6, 200, {}, {Feat::kHeldAskStarted});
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
  compare_with_twin({.nodes = 10,
                     .labels = 3,
                     .caps_and_admission = true,
                     .priorities_and_weights = true,
                     .borrowing = true},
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
      {.caps_and_admission = true, .blacklists = true, .borrowing = true, .preferences = true, .patience = 2},
      6, 200);
}

TEST(Twin, AgreesWhilePreemptionHoldsRoom) {
  compare_with_twin(
      {.queues = 4, .labels = 1, .gang_percent = 30, .subgroup_percent = 30, .preemption = true}, 4, 150,
      {WaitCause::kPreempting, WaitCause::kRoomHeld});
}

TEST(Twin, AgreesOnPreemptionBesideHoldsAndLendingLimits) {
  compare_with_twin({.nodes = 6,
                     .queues = 4,
                     .labels = 1,
                     .first_asks = 10,
                     .gang_percent = 40,
                     .limits_bind = false,
                     .patience = 1000,
                     .preemption = true,
                     .lending_limits = true,
                     .tick = 500},
                    6, 150, {WaitCause::kPreempting, WaitCause::kHoldingRoom, WaitCause::kLendingLimit},
                    {Feat::kHeldGangStarted});
}

TEST(Twin, AgreesWhileNodesStopContainers) {
  compare_with_twin({.queues = 4,
                     .labels = 1,
                     .first_asks = 10,
                     .gang_percent = 30,
                     .limits_bind = false,
                     .patience = 1000,
                     .preemption = true,
                     .stopping = true,
                     .tick = 500},
                    6, 150, {WaitCause::kPreempting, WaitCause::kHoldingRoom}, {Feat::kHeldGangStarted});
}

TEST(Twin, AgreesWithEveryFeatureOn) {
  const WorldShape shape{.nodes = 10,
                         .queues = 5,
                         .first_asks = 20,
                         .gang_percent = 30,
                         .caps_and_admission = true,
                         .priorities_and_weights = true,
                         .blacklists = true,
                         .subgroup_percent = 30,
                         .borrowing = true,
                         .preferences = true,
                         .patience = 1000,
                         .preemption = true,
                         .lending_limits = true,
                         .job_percent = 3,
                         .tick = 500};
  compare_with_twin(shape, 6, 150,
                    {WaitCause::kHoldingRoom, WaitCause::kLendingLimit, WaitCause::kAdmissionNoDomain},
                    {Feat::kHeldGangStarted, Feat::kTurnBesideHold});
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
