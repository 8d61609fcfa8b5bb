#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace capsched::test {
namespace {

TEST(PlaceCommand, TracesTheRulesAndShowsTheNewQueue) {
  const Outcome outcome =
      run({"place", example("placement"), "--user", "alice", "--groups", "staff", "--nodes", "1x64Gi/16"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::HasSubstr("g:etl:root.etl: does not match"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("alice +1w +16"));
  EXPECT_THAT(outcome.out, testing::HasSubstr("accepts it into root.users.alice, by rule 2"));
}

TEST(PlaceCommand, RefusesAStranger) {
  const Outcome outcome =
      run({"place", example("placement"), "--user", "eve", "--queue", "etl", "--format", "json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, testing::HasSubstr("ACCESS_DENIED"));
}

TEST(ShowAcls, SaysWhereAccessComesFrom) {
  EXPECT_THAT(run({"show", example("placement"), "--acls", "--queue", "etl"}).out,
              testing::ContainsRegex("user yarn +acl_administer_queue of root, line"));
  EXPECT_THAT(run({"show", example("weights"), "--acls"}).out, testing::HasSubstr("yarn.acl.enable is off"));
}

}  // namespace
}  // namespace capsched::test
