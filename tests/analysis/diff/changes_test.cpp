#include "analysis/diff/changes.hpp"

#include <gmock/gmock.h>

#include "tests/analysis/diff/comparison.hpp"

namespace capsched::test {
namespace {

using diff::ChangeKind;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(DiffChanges, OtherSpellingsOfTheSameSettingsChangeNothing) {
  EXPECT_THAT(after_setting({{"root.a.capacity", "60.0"},
                             {"root.a.user-limit-factor", "1"},
                             {"root.b.state", "RUNNING"},
                             {"maximum-applications", "10000"}})
                  .changes,
              IsEmpty());
}

TEST(DiffChanges, AMovedShareChangesGuaranteesUserLimitsAndApplications) {
  const Comparison moved = after_setting({{"root.a.capacity", "50"}, {"root.b.capacity", "50"}});
  EXPECT_THAT(moved.rows(ChangeKind::kGuarantee),
              ElementsAre("root.a: 60 GiB, 60 vcores -> 50 GiB, 50 vcores",
                          "root.b: 40 GiB, 40 vcores -> 50 GiB, 50 vcores"));
  EXPECT_THAT(moved.rows(ChangeKind::kUserLimit),
              ElementsAre("root.a: 60 GiB -> 50 GiB", "root.b: 40 GiB -> 50 GiB"));
  EXPECT_THAT(moved.rows(ChangeKind::kApplications),
              ElementsAre("root.a: 6,000 -> 5,000", "root.b: 4,000 -> 5,000"));
  EXPECT_THAT(moved.rows(ChangeKind::kMaximum), IsEmpty());
}

TEST(DiffChanges, AWeightTakesFromItsSiblingIndirectly) {
  const Keys even{{"root.queues", "a,b"}, {"root.a.capacity", "1w"}, {"root.b.capacity", "1w"}};
  EXPECT_THAT(Comparison(even, with(even, {{"root.a.capacity", "3w"}})).rows(ChangeKind::kGuarantee),
              ElementsAre("root.b*: 50 GiB, 50 vcores -> 25 GiB, 25 vcores",
                          "root.a: 50 GiB, 50 vcores -> 75 GiB, 75 vcores"));
}

TEST(DiffChanges, TheAmLimitFollowsTheMaximum) {
  const Comparison capped = after_setting({{"root.b.maximum-capacity", "50"}});
  EXPECT_THAT(capped.rows(ChangeKind::kMaximum),
              ElementsAre("root.b: 100 GiB, 100 vcores -> 50 GiB, 50 vcores"));
  EXPECT_THAT(capped.rows(ChangeKind::kAmLimit), ElementsAre("root.b: 10 GiB -> 5 GiB"));
}

TEST(DiffChanges, TheUserLimitStopsAtTheMaximum) {
  const auto with_factor = [](const char* factor) {
    return after_setting({{"root.b.user-limit-factor", factor}}).rows(ChangeKind::kUserLimit);
  };
  EXPECT_THAT(with_factor("2"), ElementsAre("root.b: 40 GiB -> 80 GiB"));
  EXPECT_THAT(with_factor("3"), ElementsAre("root.b: 40 GiB -> 100 GiB"));
  EXPECT_THAT(with_factor("-1"), ElementsAre("root.b: 40 GiB -> 100 GiB"));
}

TEST(DiffChanges, TheUserLimitIsRoundedUpToTheMinimumAllocation) {
  // A guarantee of 1,536 MB: 1.5 times that is 2,304 MB.
  const Keys small{{"root.queues", "a,b"}, {"root.a.capacity", "87.5"}, {"root.b.capacity", "12.5"}};
  const Resources total{12288, 8};
  const Comparison raised({small, total}, {with(small, {{"root.b.user-limit-factor", "1.5"}}), total});
  EXPECT_THAT(raised.rows(ChangeKind::kUserLimit), ElementsAre("root.b: 2 GiB -> 3 GiB"));
}

TEST(DiffChanges, ASmallerClusterChangesEveryQueueIndirectly) {
  const Comparison halved({kSixtyForty, kHundredGiB}, {kSixtyForty, {51200, 100}});
  EXPECT_THAT(
      halved.rows(ChangeKind::kGuarantee),
      ElementsAre("root*: 100 GiB -> 50 GiB", "root.a*: 60 GiB -> 30 GiB", "root.b*: 40 GiB -> 20 GiB"));
}

TEST(DiffChanges, ARemovedQueueHasOnlyItsGuaranteeListed) {
  const Comparison removed(kSixtyForty, {{"root.queues", "a"}, {"root.a.capacity", "100"}});
  EXPECT_THAT(removed.rows(ChangeKind::kQueue), ElementsAre("root.b: leaf -> no queue"));
  EXPECT_THAT(removed.rows(ChangeKind::kGuarantee), Contains("root.b: 40 GiB, 40 vcores -> no queue"));
  EXPECT_THAT(removed.rows(ChangeKind::kUserLimit), ElementsAre("root.a: 60 GiB -> 100 GiB"));
}

TEST(DiffChanges, InheritedSettingsAreListedOnTheLeaves) {
  EXPECT_THAT(after_setting({{"root.maximum-application-lifetime", "60"}}).rows(ChangeKind::kSetting),
              testing::IsSupersetOf({"root.a* maximum-application-lifetime: unlimited -> 60 s",
                                     "root.b* maximum-application-lifetime: unlimited -> 60 s"}));
}

TEST(DiffChanges, ClosingTheRootMakesTheLeavesAclsCount) {
  const Keys listed = with(kSixtyForty, {{"root.acl_administer_queue", " "},
                                         {"root.a.acl_submit_applications", "ann"},
                                         {"root.b.acl_submit_applications", "*"}});
  const Comparison closed(listed, with(listed, {{"root.acl_submit_applications", " "}}));
  EXPECT_THAT(closed.rows(ChangeKind::kAcl),
              ElementsAre("root.a* submit (not enforced): everyone -> user ann"));
}

TEST(DiffChanges, TheOrderOfPlacementRulesCounts) {
  const Keys ordered = with(kSixtyForty, {{"queue-mappings", "u:ann:a,g:ops:b"}});
  EXPECT_THAT(Comparison(ordered, with(ordered, {{"queue-mappings", "g:ops:b,u:ann:a"}}))
                  .rows(ChangeKind::kPlacement),
              ElementsAre("rule 1: u:ann:a -> g:ops:b", "rule 2: g:ops:b -> u:ann:a"));
}

TEST(DiffChanges, ANewQueueCanMakeAShortNameAmbiguous) {
  EXPECT_THAT(
      after_setting({{"root.b.queues", "a"}, {"root.b.a.capacity", "100"}}).rows(ChangeKind::kPlacement),
      ElementsAre("root.a* short name a: root.a -> ambiguous"));
}

TEST(DiffMovement, IsRelativeOnlyWhereTheClusterDoesNotMatter) {
  const auto relative = [](diff::Figure before, diff::Figure after) {
    return diff::Movement{"memory-mb", before, after}.relative();
  };
  EXPECT_EQ(relative({Basis::kAmount, 400}, {Basis::kAmount, 300}), -0.25);
  EXPECT_EQ(relative({Basis::kShare, 400}, {Basis::kAmount, 0}), -1);
  EXPECT_EQ(relative({Basis::kAmount, 0}, {Basis::kAmount, 300}), std::nullopt);
  EXPECT_EQ(relative({Basis::kShare, 400}, {Basis::kAmount, 300}), std::nullopt);
  EXPECT_EQ(relative({Basis::kMixed, 400}, {Basis::kMixed, 300}), std::nullopt);
}

}  // namespace
}  // namespace capsched::test
