#include <gmock/gmock.h>

#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

const Keys kRunning{{"root.queues", "default,etl,ml"},
                    {"root.default.capacity", "2w"},
                    {"root.etl.capacity", "1w"},
                    {"root.ml.capacity", "1w"}};

class Diff : public ::testing::Test {
 protected:
  Outcome diff(const Keys& before, const Keys& after, std::vector<std::string> words = {}) {
    folder.write("old/capacity-scheduler.xml", scheduler_xml(before));
    words.insert(words.begin(),
                 {"diff", folder.path() + "/old", folder.write("new.xml", scheduler_xml(after))});
    return run(words);
  }

  ScratchFolder folder;
};

TEST_F(Diff, ListsTheLargestLossFirstAndMarksQueuesThatWereNotEdited) {
  const Outcome outcome =
      diff(kRunning, with(kRunning, {{"root.ml.capacity", "5w"}}), {"--nodes", "8x100Gi/10"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, ContainsRegex("GUARANTEE[^\n]*\n"
                                         "root.ml +200 GiB, 20 vcores +500 GiB, 50 vcores +\\+150%\n"
                                         "root.default\\* +400 GiB, 40 vcores +200 GiB, 20 vcores +-50%\n"
                                         "root.etl\\* "));
  EXPECT_THAT(outcome.out, ContainsRegex("root.default\\* +5,000 +2,500"));
}

TEST_F(Diff, ComparesSharesWithoutACluster) {
  EXPECT_THAT(diff(kRunning, with(kRunning, {{"root.ml.capacity", "5w"}})).out,
              ContainsRegex("root.ml +25% +62.5% +\\+150%"));
  EXPECT_THAT(diff(kRunning, kRunning).out, HasSubstr("no changes"));
}

TEST_F(Diff, GivesTheStepsThatRemoveAQueue) {
  const Keys running =
      with(kRunning, {{"root.ml.queues", "x"}, {"root.ml.x.capacity", "1w"}, {"root.ml.x.state", "RUNNING"}});
  const Keys removed{
      {"root.queues", "default,etl"}, {"root.default.capacity", "2w"}, {"root.etl.capacity", "1w"}};
  const Outcome outcome = diff(running, removed);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              ContainsRegex("1. Stop root.ml.*root.ml.state = STOPPED.*root.ml.x.state = STOPPED.*"
                            "2. Wait.*3. Make the change.*4. Restart the standby"));
  const Outcome last =
      diff(with(running, {{"root.ml.state", "STOPPED"}, {"root.ml.x.state", "STOPPED"}}), removed);
  EXPECT_EQ(last.status, 0);
  EXPECT_THAT(last.out, HasSubstr("Accepted once drained"));
}

TEST_F(Diff, SaysWhenOnlyARestartWillDo) {
  const Outcome outcome = diff(kRunning, with(kRunning, {{"root.ml.maximum-allocation-mb", "2048"}}));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("a restart is needed"));
}

TEST_F(Diff, OffersNoStepsToFilesThatAreWrong) {
  const Outcome outcome = diff(kRunning, with(kRunning, {{"root.ml.capacity", "lots"}}));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, Not(HasSubstr("Steps")));
}

TEST_F(Diff, WarnsOfFilesThatRefreshButDoNotStart) {
  const Outcome outcome =
      diff(kRunning, with(kRunning, {{"resource-calculator",
                                      "org.apache.hadoop.yarn.util.resource.DominantResourceCalculater"}}));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("NEXT_START_FAILS"));
}

TEST_F(Diff, ALoneFileSharesTheOtherSidesSiteFiles) {
  folder.write("old/yarn-site.xml", site_xml({{"yarn.scheduler.maximum-allocation-mb", "16384"},
                                              {"yarn.scheduler.configuration.store.class", "zk"}}));
  const Outcome outcome = diff(kRunning, kRunning);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("MUTABLE_STORE"));
}

TEST_F(Diff, FollowsInheritedAccessAndRules) {
  const Outcome outcome = diff(with(kRunning, {{"queue-mappings", "u:ann:etl,u:bob:ml"}}),
                               with(kRunning, {{"queue-mappings", "u:bob:ml"},
                                               {"root.acl_submit_applications", "ann"},
                                               {"root.acl_administer_queue", " "}}));
  EXPECT_THAT(outcome.out, ContainsRegex("root.etl\\*: submit[^\n]*everyone +user ann"));
  EXPECT_THAT(outcome.out, ContainsRegex("rule 1 +u:ann:etl +removed"));
}

TEST_F(Diff, StrictFailsOnlyOnNewWarnings) {
  const Keys warned = with(kRunning, {{"root.ml.capacity", "0w"}});
  EXPECT_EQ(diff(kRunning, warned, {"--strict"}).status, 1);
  EXPECT_EQ(diff(warned, with(warned, {{"root.etl.priority", "0"}}), {"--strict"}).status, 0);
}

TEST_F(Diff, MaxLossFailsPastTheLimitButNotAtIt) {
  const Keys halves{{"root.queues", "default,b"}, {"root.default.capacity", "50"}, {"root.b.capacity", "50"}};
  const Keys shifted = with(halves, {{"root.default.capacity", "55"}, {"root.b.capacity", "45"}});
  EXPECT_EQ(diff(halves, shifted, {"--max-loss", "10%"}).status, 0);
  EXPECT_EQ(diff(halves, shifted, {"--max-loss", "10%", "--nodes", "1x256Gi/64"}).status, 0);
  const Outcome past = diff(halves, shifted, {"--max-loss", "9.9%"});
  EXPECT_EQ(past.status, 1);
  EXPECT_THAT(past.out, HasSubstr("root.b loses 10% of its guarantee"));
  EXPECT_EQ(diff(halves, shifted, {"--max-loss", "5%", "--ignore", "GUARANTEE_LOSS:root.b"}).status, 0);
  EXPECT_EQ(diff(halves, shifted, {"--max-loss", "much"}).status, 2);
}

TEST_F(Diff, TakesARackFromTheNewSideOnly) {
  const std::string cluster = folder.write("cluster.json", R"({"nodes": [
      {"count": 3, "rack": "/r1", "resources": {"memory-mb": "100Gi", "vcores": 8}},
      {"rack": "/r2", "resources": {"memory-mb": "100Gi", "vcores": 8}}]})");
  const Outcome outcome = diff(kRunning, kRunning, {"--cluster", cluster, "--without", "/r2"});
  EXPECT_THAT(outcome.out, ContainsRegex("root.default\\* +200 GiB, 16 vcores +150 GiB, 12 vcores +-25%"));
  const std::string smaller =
      folder.write("smaller.json", R"({"nodes": [{"resources": {"memory-mb": "200Gi", "vcores": 16}}]})");
  EXPECT_THAT(run({"diff", folder.path() + "/old", "--cluster", cluster, "--new-cluster", smaller}).out,
              ContainsRegex("root.default\\* +200 GiB, 16 vcores +100 GiB, 8 vcores +-50%"));
}

TEST_F(Diff, AnOldSideThatWouldNotStartIsAWrongCall) {
  const Outcome outcome = diff(with(kRunning, {{"root.ml.capacity", "lots"}}), kRunning);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("OLD would not start"));
}

}  // namespace
}  // namespace capsched::test
