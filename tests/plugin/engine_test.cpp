#include "plugin/native/engine.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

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
           {"yarn.scheduler.capacity.resource-calculator", "com.example.Calculator"}}) {
    EXPECT_THAT(answer_to(judging({setting})).refusals, ElementsAre(HasSubstr(setting.key)));
    EXPECT_THAT(answer_to(judging({setting}, false)).refusals, IsEmpty());
  }
  EXPECT_THAT(answer_to(judging({{"yarn.scheduler.capacity.root.a.ordering-policy", "fair"}})).refusals,
              IsEmpty());
}

TEST(PluginEngine, ReportsErrorsAtOnceAndWarningsWhenHadoopHasTakenTheConfiguration) {
  EXPECT_THAT(answer_to(judging({{"yarn.scheduler.capacity.root.a.capacity", "60"}})).errors,
              testing::SizeIs(1));
  Writer batch = judging({{"yarn.scheduler.capacity.root.a.capasity", "1"}, {"capsched.mode", "active"}});
  EXPECT_THAT(answer_to(batch).warnings, IsEmpty());
  EXPECT_THAT(answer_to(batch.numbers(Message::kTakeConfiguration)).warnings,
              ElementsAre(HasSubstr("UNKNOWN_KEY: ")));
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
