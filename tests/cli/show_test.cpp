#include <gmock/gmock.h>

#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {
namespace {

using testing::HasSubstr;

TEST(Show, GivesSharesWithoutACluster) {
  EXPECT_THAT(run({"show", example("percentages")}).out, testing::ContainsRegex("etl +66.7% +46.69% "));
  EXPECT_THAT(run({"show", example("percentages"), "--format", "json"}).out,
              testing::ContainsRegex("minPercent[^}]*46.69"));
}

TEST(Show, DerivesOneQueuesFigures) {
  const std::string out =
      run({"show", example("weights"), "--nodes", "1x64Gi/16", "--queue", "research"}).out;
  EXPECT_THAT(out, HasSubstr("weight 2 out of 6, times the 65,536 MB of root"));
  EXPECT_THAT(
      out, HasSubstr("the exact share is 21845 1/3, or 1/3 = 33.3333% of the total; rounding cost 0.3333"));
  EXPECT_THAT(out, HasSubstr("applications: 3,333"));
}

TEST(Show, SuggestsAQueue) {
  const Outcome outcome = run({"show", example("weights"), "--queue", "root.reserch"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("write root.research"));
}

TEST(Check, FindsTheConfigurationInTheEnvironment) {
  EXPECT_EQ(run({"check"}, "", "HADOOP_CONF_DIR=" + example("weights")).status, 0);
  EXPECT_THAT(run({"check"}).err, HasSubstr("HADOOP_CONF_DIR is not set"));
}

TEST(Check, LogsToStandardErrorOnly) {
  const Outcome outcome = run({"check", example("weights"), "-v"});
  EXPECT_THAT(outcome.err, HasSubstr("built 4 queues"));
  EXPECT_EQ(outcome.out, run({"check", example("weights")}).out);
}

}  // namespace
}  // namespace capsched::test
