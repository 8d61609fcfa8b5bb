#include "analysis/edit/rebalance.hpp"

#include <gmock/gmock.h>

#include "tests/input_errors.hpp"
#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

Keys three_siblings(const char* a, const char* b, const char* c) {
  return {{"root.queues", "a,b,c"}, {"root.a.capacity", a}, {"root.b.capacity", b}, {"root.c.capacity", c}};
}

/// The further edits, as "KEY=VALUE", once `typed` is set.
std::vector<std::string> rebalanced(const Keys& keys, const Keys& typed) {
  const std::string prefix = "yarn.scheduler.capacity.";
  std::vector<edit::Edit> edits;
  for (const auto& [key, value] : typed) edits.push_back({prefix + key, value});
  std::vector<std::string> more;
  for (const edit::Edit& one : edit::rebalance(start(with(keys, typed)).tree, edits))
    more.push_back(one.key.substr(prefix.size()) + "=" + one.value.value());
  return more;
}

TEST(Rebalance, KeepsTheOtherSiblingsProportions) {
  EXPECT_THAT(rebalanced(three_siblings("20", "20", "60"), {{"root.a.capacity", "60"}}),
              UnorderedElementsAre("root.b.capacity=10", "root.c.capacity=30"));
}

TEST(Rebalance, GivesTheLastHundredthToTheSiblingThatLostMostByRounding) {
  EXPECT_THAT(rebalanced(three_siblings("70", "10", "20"), {{"root.a.capacity", "0"}}),
              UnorderedElementsAre("root.b.capacity=33.33", "root.c.capacity=66.67"));
}

TEST(Rebalance, SharesOutARemovedQueueButLeavesAZeroAtZero) {
  EXPECT_THAT(rebalanced(three_siblings("50", "0", "50"), {{"root.queues", "a,b"}}),
              ElementsAre("root.a.capacity=100"));
}

TEST(Rebalance, LeavesWeightsAndUntouchedParentsAlone) {
  EXPECT_THAT(rebalanced(three_siblings("1w", "1w", "1w"), {{"root.a.capacity", "5w"}}), IsEmpty());
  EXPECT_THAT(rebalanced(three_siblings("10", "10", "10"), {{"root.a.state", "STOPPED"}}), IsEmpty());
}

TEST(Rebalance, RefusesWhere100IsOutOfReach) {
  EXPECT_THAT(
      input_error_of([] {
        rebalanced(three_siblings("20", "20", "60"), {{"root.a.capacity", "70"}, {"root.b.capacity", "40"}});
      }),
      HasSubstr("those that you set total 110"));
  EXPECT_THAT(input_error_of([] {
                rebalanced(three_siblings("100", "0", "0"), {{"root.a.capacity", "80"}});
              }),
              HasSubstr("no other has a share to scale"));
}

}  // namespace
}  // namespace capsched::test
