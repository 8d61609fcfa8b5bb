#include "plugin/native/engine.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "plugin/native/codec.hpp"
#include "tests/plugin/manager.hpp"

namespace capsched::yarn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Writer judging(const std::vector<ConfigProperty>& more, bool decides = true) {
  const std::vector<ConfigProperty> properties = two_leaves(more);
  Writer out;
  out.numbers(Message::kJudgeConfiguration).text("3.4.2").numbers(decides, properties.size());
  for (const ConfigProperty& property : properties) out.text(property.key).text(property.value).text("");
  return out;
}

/// The lines of the answer.
Report answer_to(const Writer& batch) {
  const std::string bytes = Engine().call(0, batch.bytes());
  Reader in(bytes);
  const auto lines = [&] { return in.list([](Reader& line) { return line.text(); }); };
  return {lines(), lines(), lines(), lines(), lines(), lines()};
}

TEST(PluginEngine, RefusesWhatItDoesNotModelOnlyIfItIsToDecide) {
  for (const ConfigProperty& setting : std::vector<ConfigProperty>{
           {"yarn.resourcemanager.reservation-system.enable", " TRUE "},
           {"yarn.scheduler.capacity.multi-node-placement-enabled", "true"},
           {"yarn.resourcemanager.placement-constraints.handler", "scheduler"},
           {"yarn.scheduler.capacity.root.a.ordering-policy", "fifo-with-partitions"},
           {"yarn.scheduler.app-placement-allocator.class", "com.example.Allocator"},
           {"yarn.scheduler.capacity.resource-calculator", "com.example.Calculator"}}) {
    EXPECT_THAT(answer_to(judging({setting})).refusals, ElementsAre(HasSubstr(setting.key)));
    EXPECT_THAT(answer_to(judging({setting}, false)).refusals, IsEmpty());
  }
  EXPECT_THAT(answer_to(judging({{"yarn.scheduler.capacity.root.a.ordering-policy", "fair"}})).refusals,
              IsEmpty());
}

TEST(PluginEngine, JudgesKeysOfPreemptionOnlyWhereTheyWouldChangeWhatIsKilled) {
  const std::string prefix = "yarn.resourcemanager.monitor.capacity.preemption.";
  const ConfigProperty on{"yarn.resourcemanager.scheduler.monitor.enable", "true"};
  const ConfigProperty balance{prefix + "preemption-to-balance-queue-after-satisfied.enabled", "true"};
  EXPECT_THAT(answer_to(judging({on, balance})).refusals, ElementsAre(HasSubstr(balance.key)));
  EXPECT_THAT(answer_to(judging({balance})).refusals, IsEmpty());
  EXPECT_THAT(answer_to(judging({on, balance, {prefix + "observe_only", "true"}})).refusals, IsEmpty());
  EXPECT_THAT(answer_to(judging({on, {prefix + "conservative-drf", "true"}})).refusals, IsEmpty());
  const Report paced = answer_to(judging({on, {prefix + "natural_termination_factor", "0"}}));
  EXPECT_TRUE(paced.warnings.empty() && paced.refusals.empty());
  for (const ConfigProperty& idle :
       std::vector<ConfigProperty>{{prefix + "select_based_on_reserved_containers", "true"},
                                   {prefix + "additional_res_balance_based_on_reserved_containers", "true"},
                                   {"yarn.scheduler.capacity.lazy-preemption-enabled", "true"}}) {
    const Report answer = answer_to(judging({on, idle}));
    EXPECT_THAT(answer.warnings, ElementsAre(HasSubstr(idle.key + " has no effect")));
    EXPECT_THAT(answer.refusals, IsEmpty());
  }
}

TEST(PluginEngine, ReportsErrorsAtOnceAndWarningsWhenHadoopHasTakenTheConfiguration) {
  EXPECT_THAT(answer_to(judging({{"yarn.scheduler.capacity.root.a.capacity", "60"}})).errors,
              testing::SizeIs(1));
  Writer batch = judging({{"yarn.scheduler.capacity.root.a.capasity", "1"}, {"capsched.mode", "active"}});
  EXPECT_THAT(answer_to(batch).warnings, IsEmpty());
  EXPECT_THAT(answer_to(batch.numbers(Message::kTakeConfiguration)).warnings,
              ElementsAre(HasSubstr("UNKNOWN_KEY: ")));
}

TEST(PluginEngine, ExtremeRequestsWaitAndFailNothing) {
  Writer out;
  out.numbers(1).text("root.a").text("ann").numbers(0, true, false, 0).text("").text("");
  out.numbers(2).text("capsched.gang.min=4000000").text("capsched.gang.size=memory:1000000000000000000");
  out.numbers(0, 0, 2);
  for (const Amount memory : {Amount{1024}, kUnlimited})
    out.numbers(1, kGangRequest, 1, memory).text("").numbers(2'147'483'647, true, 0);
  Reader in(out.bytes());
  Manager manager;
  manager.say(read_app(in));
  EXPECT_THAT(manager.decide(), IsEmpty());
  EXPECT_THAT(manager.why(), HasSubstr("its minimum"));
  manager.cluster.check_totals(4, 1);
  EXPECT_THAT(manager.report.faults, IsEmpty());
}

TEST(PluginEngine, ABatchThatIsCutShortOrOutOfOrderThrows) {
  const std::string whole = judging({}).bytes();
  for (std::size_t length = 1; length < whole.size(); ++length)
    EXPECT_THROW(static_cast<void>(Engine().call(0, whole.substr(0, length))), std::out_of_range) << length;
  for (const Message message :
       {Message::kTakeConfiguration, Message::kReset, Message::kAppGone, Message{200}})
    EXPECT_THROW(answer_to(Writer().numbers(message, 0)), std::logic_error);
}

}  // namespace
}  // namespace capsched::yarn
