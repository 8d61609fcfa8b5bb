#include "config/formats/forms.hpp"

#include <gmock/gmock.h>

#include "core/text.hpp"
#include "tests/input_errors.hpp"

namespace capsched::formats {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// In the texts below, ~ stands for the scheduler's prefix.
constexpr std::string_view kPrefix = "yarn.scheduler.capacity.";

std::shared_ptr<const Configuration> read_form(std::string_view text, const Configuration* base = nullptr) {
  return read_configuration(replace_all(text, "~", kPrefix), "in", base, {.files = memory_files({})});
}

/// "KEY=VALUE" for each property in force.
std::vector<std::string> settings_of(std::string_view text, const Configuration* base = nullptr) {
  const auto files = read_form(text, base);
  std::vector<std::string> found;
  for (const Property& one : files->properties.history()) {
    if (files->properties.find(one.key) == &one)
      found.push_back(replace_all(one.key, kPrefix, "~") + "=" + one.value);
  }
  return found;
}

std::string refusal_of(std::string_view text) {
  return input_error_of([&] { read_form(text); });
}

TEST(InputForms, EachWholeFormGivesTheSameProperty) {
  for (const char* text : {
           "<configuration><property><name>~root.queues</name><value>a,b</value></property></configuration>",
           "~root.queues=a,b",
           R"({"~root.queues": "a,b"})",
           R"({"property": [{"name": "~root.queues", "value": "a,b"}]})",
           R"({"configurations": [{"capacity-scheduler": {"~root.queues": "a,b"}}]})",
           R"({"items": [{"type": "capacity-scheduler", "properties": {"~root.queues": "a,b"}}]})",
           R"({"items": [{"name": "resourcemanager_capacity_scheduler_configuration",
                          "value": "<configuration><property name='~root.queues' value='a,b'/></configuration>"}]})",
       }) {
    EXPECT_THAT(settings_of(text), ElementsAre("~root.queues=a,b")) << text;
  }
}

TEST(KeyValueLines, DropOnlyTheSpaceOfASpacedSign) {
  EXPECT_THAT(settings_of("~a= ops\n~b = ops\n~c =  ops\n~d = \n  ~e=x=y "),
              ElementsAre("~a= ops", "~b=ops", "~c= ops", "~d= ", "~e=x=y "));
}

TEST(KeyValueLines, CountCommentsAndBlankLines) {
  const auto files = read_form("# ~root.queues=x\r\n\r\n~root.queues=a\r\n");
  ASSERT_EQ(files->properties.history().size(), 1);
  EXPECT_EQ(files->properties.history()[0].value, "a");
  EXPECT_EQ(files->properties.history()[0].line, 3);
}

TEST(KeyValueLines, ABadLineIsRefusedByItsNumber) {
  EXPECT_THAT(refusal_of("~root.queues=a,\nb"), StartsWith("in:2: BAD_INPUT: this line is not KEY=VALUE"));
  EXPECT_THAT(refusal_of("~root.queues=a\n=b"), StartsWith("in:2: BAD_INPUT: this line is not KEY=VALUE"));
  EXPECT_THAT(refusal_of("~root.queues=caf\xE9"), StartsWith("in:1: BAD_INPUT: this line is not UTF-8"));
}

TEST(JsonForms, NumbersAndBooleansAreReadAsTyped) {
  EXPECT_THAT(settings_of(R"({"~root.a.capacity": 33.30, "~root.a.disable_preemption": true})"),
              ElementsAre("~root.a.capacity=33.30", "~root.a.disable_preemption=true"));
}

TEST(JsonForms, BrokenForeignAndAmbiguousFilesAreRefused) {
  EXPECT_THAT(refusal_of("{\"~root.queues\":\n}"), StartsWith("in:2: BAD_INPUT"));
  EXPECT_THAT(refusal_of(R"({"~root.queues": {"a": 1}})"), StartsWith("in:1: BAD_INPUT"));
  EXPECT_THAT(refusal_of(R"({"colour": "red"})"), HasSubstr("holds no Capacity Scheduler settings"));
  EXPECT_THAT(refusal_of(R"([{"~root.queues": "a"}, {"~root.queues": "b"}])"),
              HasSubstr("a second set of scheduler keys"));
}

TEST(EmrForm, ChangesHadoopsDefaultQueueWithoutABase) {
  const std::vector<std::string> found = settings_of(
      R"([{"Classification": "capacity-scheduler", "Properties": {"~root.default.user-limit-factor": "2"}}])");
  EXPECT_THAT(found, testing::IsSupersetOf({"~root.queues=default", "~root.default.capacity=100",
                                            "~root.default.user-limit-factor=2"}));
}

TEST(EmrForm, ReadsThePrimaryGroupAndNotTheCoreGroup) {
  const std::vector<std::string> found = settings_of(R"({"InstanceGroups": [
      {"InstanceGroupType": "MASTER",
       "Configurations": [{"Classification": "capacity-scheduler", "Properties": {"~node-locality-delay": "1"}}]},
      {"InstanceGroupType": "CORE",
       "Configurations": [{"Classification": "capacity-scheduler", "Properties": {"~node-locality-delay": "2"}}]}]})");
  EXPECT_THAT(found, Contains("~node-locality-delay=1"));
  EXPECT_THAT(found, Not(Contains("~node-locality-delay=2")));
}

TEST(EmrForm, ReadsTheLastReconfigurationThatWasApplied) {
  EXPECT_THAT(settings_of(R"({"InstanceGroupType": "MASTER",
      "ConfigurationsVersion": 2,
      "Configurations": [{"Classification": "capacity-scheduler", "Properties": {"~node-locality-delay": "2"}}],
      "LastSuccessfullyAppliedConfigurationsVersion": 1,
      "LastSuccessfullyAppliedConfigurations":
          [{"Classification": "capacity-scheduler", "Properties": {"~node-locality-delay": "1"}}]})"),
              Contains("~node-locality-delay=1"));
}

TEST(AmbariForm, TwoResourceManagerGroupsMustAgree) {
  const auto blueprint = [](const std::string& first, const std::string& second) {
    const std::string group = R"({"components": [{"name": "RESOURCEMANAGER"}],
                                  "configurations": [{"capacity-scheduler": {"~root.queues": "NAMES"}}]})";
    return R"({"host_groups": [)" + replace_all(group, "NAMES", first) + "," +
           replace_all(group, "NAMES", second) + "]}";
  };
  EXPECT_THAT(settings_of(blueprint("a", "a")), ElementsAre("~root.queues=a"));
  EXPECT_THAT(refusal_of(blueprint("a", "b")), HasSubstr("a second host group with a ResourceManager"));
}

TEST(AmbariForm, ASiteSectionAloneNeedsABase) {
  EXPECT_THAT(refusal_of(R"({"configurations": [{"yarn-site": {"yarn.acl.enable": "true"}}]})"),
              HasSubstr("give the queues with --base"));
}

TEST(ClouderaForm, ItsAllocationsAreSiteSettings) {
  const auto files = read_form(R"({"items": [
      {"name": "yarn_scheduler_minimum_allocation_mb", "value": "512"},
      {"name": "resourcemanager_capacity_scheduler_configuration",
       "value": "<configuration><property name='~root.queues' value='a'/></configuration>"}]})");
  const Property* minimum = files->site.find("yarn.scheduler.minimum-allocation-mb");
  ASSERT_NE(minimum, nullptr);
  EXPECT_EQ(minimum->value, "512");
  EXPECT_EQ(minimum->line, 2);
}

TEST(Overlays, ReplaceAddAndUnsetTheKeysOfTheBase) {
  const auto base = read_form("~root.queues=a\n~root.a.capacity=100\n~root.a.priority=1");
  EXPECT_THAT(settings_of("~root.a.capacity=1w\n~root.a.priority=\n~root.a.state=STOPPED", base.get()),
              ElementsAre("~root.queues=a", "~root.a.capacity=1w", "~root.a.state=STOPPED"));
}

TEST(Overlays, AFileWithItsOwnQueuesIgnoresTheBase) {
  const auto base = read_form("~root.queues=a\n~root.a.capacity=100");
  EXPECT_THAT(settings_of("~root.queues=b", base.get()), ElementsAre("~root.queues=b"));
}

TEST(Overlays, CannotChangeAFinalKey) {
  const auto base = read_form(
      "<configuration><property><name>~root.queues</name><value>a</value><final>true</final></property>"
      "</configuration>");
  EXPECT_THAT(
      settings_of("<property name='~root.queues' value='b'/><property name='~x' value='1'/>", base.get()),
      ElementsAre("~root.queues=a", "~x=1"));
}

}  // namespace
}  // namespace capsched::formats
