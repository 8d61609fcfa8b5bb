// What the site's choice of scheduler and store does to the answers.
#include <gmock/gmock.h>

#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Installation : public testing::Test {
 protected:
  Installation() {
    folder.write("capacity-scheduler.xml",
                 scheduler_xml({kVectorMode, {"root.queues", "default"}, {"root.default.capacity", "1w"}}));
  }

  [[nodiscard]] Outcome ask(std::vector<std::string> words) const {
    words.insert(words.end(), {folder.path(), "--hadoop", "3.5", "--nodes", "1x64Gi/16"});
    return run(words);
  }
  [[nodiscard]] Outcome place() const { return ask({"place", "--user", "u"}); }
  void choose_scheduler(const std::string& name) const {
    folder.write("yarn-site.xml", site_xml({{"yarn.resourcemanager.scheduler.class", name}}));
  }

  ScratchFolder folder;
  std::string package = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.";
};

TEST_F(Installation, WeightedQueuesTakeApplicationsUnlessTheFileIsKeptElsewhere) {
  EXPECT_EQ(place().status, 0);
  EXPECT_THAT(ask({"show"}).out, AllOf(HasSubstr(" 10,000\n"), HasSubstr("no problems")));
  folder.write("yarn-site.xml", site_xml({{"yarn.scheduler.configuration.store.class", "zk"}}));
  EXPECT_EQ(place().status, 1);
  EXPECT_THAT(ask({"show"}).out, HasSubstr("MODE_OFF_CLASS_PATH"));
  EXPECT_THAT(ask({"show", "--class-path"}).out, HasSubstr(" 10,000\n"));
}

TEST_F(Installation, ARefreshOutOfLegacyModeClosesWeightedQueuesUntilARestart) {
  const std::string old =
      folder.write("old.xml", scheduler_xml({{"root.queues", "default"}, {"root.default.capacity", "1w"}}));
  const Outcome outcome = ask({"diff", "--strict", old});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("root.default will take no applications until a restart"));
}

TEST_F(Installation, NoAnswerHidesThatAnotherSchedulerRuns) {
  choose_scheduler(package + "fair.FairScheduler");
  const auto says_so =
      HasSubstr("runs the Fair Scheduler, so capacity-scheduler.xml is not in use. If it were: ");
  for (const Outcome& outcome : {ask({"check"}), ask({"show"}), place(), ask({"diff", folder.path()}),
                                 ask({"simulate", "--saturate"})})
    EXPECT_THAT(outcome.out, AllOf(says_so, Not(HasSubstr("no problems"))));
  EXPECT_EQ(ask({"check", "--strict"}).status, 1);
  choose_scheduler(package + "fifo.FifoScheduler");
  EXPECT_THAT(ask({"check"}).out, HasSubstr("runs the FIFO Scheduler"));
}

TEST_F(Installation, TheSchedulersClassIsChecked) {
  for (const std::string& name :
       {package + "capacity.CapacityScheduler", std::string("capsched.yarn.NativeScheduler")}) {
    choose_scheduler(name);
    EXPECT_THAT(ask({"check"}).out, HasSubstr("no problems"));
  }
  choose_scheduler(package + "capacity.CapacityScheduler\n");
  EXPECT_THAT(ask({"check"}).out, HasSubstr("UNKNOWN_CLASS"));
  choose_scheduler("com.example.OwnScheduler");
  EXPECT_THAT(ask({"check"}).out, HasSubstr("CLASS_UNCHECKED"));
}

}  // namespace
}  // namespace capsched::test
