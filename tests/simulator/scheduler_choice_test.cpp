#include <gmock/gmock.h>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;

SchedulerChoice choice_for(const std::map<std::string, std::string>& site, const Workload& workload = {}) {
  return default_scheduler(Scenario{.keys = site, .in_site = true}.tree(), workload);
}

TEST(DefaultScheduler, IsStockUnlessOnlyThePluginCouldBeMeant) {
  using enum SchedulerKind;
  const std::pair plugin{"yarn.resourcemanager.scheduler.class", "capsched.yarn.NativeScheduler"};
  EXPECT_THAT(choice_for({}), FieldsAre(kStock, "the site does not run the plugin"));
  EXPECT_THAT(choice_for({{"capsched.mode", "active"}}),
              FieldsAre(kStock, "the site does not run the plugin"));
  EXPECT_THAT(choice_for({plugin}), FieldsAre(kCapsched, "the site runs the plugin"));
  EXPECT_THAT(choice_for({plugin, {"capsched.mode", "ACTIVE"}}),
              FieldsAre(kCapsched, "the site runs the plugin"));
  EXPECT_THAT(choice_for({plugin, {"capsched.mode", "shadow"}}),
              FieldsAre(kStock, "the plugin is not active"));
  EXPECT_THAT(choice_for({{"capsched.root.capability", "[vcores=1]"}}),
              FieldsAre(kCapsched, "a capability is set"));
  EXPECT_THAT(choice_for({{"capsched.root.default.lending-limit", "0"}}),
              FieldsAre(kCapsched, "a lending limit is set"));
  EXPECT_THAT(choice_for({}, {.apps = {{.requests = {{.gang = GangSpec{}}}}}}),
              FieldsAre(kCapsched, "the workload has a gang"));
}

TEST(Stock, TakesAGangForAPlainRequestAndSaysSo) {
  const std::string gang =
      R"({"master": null, "requests": [{"count": 9, "resources": {"memory-mb": 8192}, "gang": {}}]})";
  EXPECT_EQ(Scenario().under(SchedulerKind::kCapsched).play(gang).apps[0].containers, 0);
  const Outcome outcome = Scenario().play(gang);
  EXPECT_EQ(outcome.apps[0].containers, 8);
  EXPECT_THAT(outcome.diagnostics.at(0).message, HasSubstr("gangs, which stock Hadoop does not know"));
}

TEST(Stock, IgnoresACapabilityAndSaysSo) {
  const Outcome outcome = Scenario{{{"capsched.root.default.capability", "[memory=1Gi]"}}}.play(
      R"({"requests": [{"count": 9, "resources": {}}]}, {})");
  EXPECT_THAT(containers_of(outcome), testing::ElementsAre(10, 1));
  EXPECT_THAT(outcome.diagnostics.at(0).message, HasSubstr("capabilities, which stock Hadoop does not know"));
}

}  // namespace
}  // namespace capsched::sim
