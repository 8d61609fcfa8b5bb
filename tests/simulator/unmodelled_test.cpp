#include "simulator/unmodelled.hpp"

#include <gmock/gmock.h>

#include "tests/simulator/key_treatments.hpp"
#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

constexpr const char* kPreemptionSwitch = "yarn.resourcemanager.scheduler.monitor.enable";

/// As a Scenario takes it.
std::string typed_name(Key key) {
  const KeySpec& spec = spec_of(key);
  const bool of_queue = spec.scope != KeyScope::kSite && spec.scope != KeyScope::kScheduler;
  return (of_queue ? "root.default." : "") + std::string(spec.name);
}

std::string unusual_value(const Unmodelled& row) {
  const KeySpec& spec = spec_of(row.key);
  if (row.values == Unmodelled::Values::kOwnClass || spec.type == KeyType::kClass) return "com.example.Own";
  if (row.key == Key::kWorkflowPriorities) return "flow:root.default:3";
  if (spec.type == KeyType::kBoolean) return spec.fallback == "true" ? "false" : "true";
  return "7";
}

std::vector<std::string> keys_warned_of(Scenario scenario, SchedulerKind scheduler = SchedulerKind::kCapsched,
                                        const std::string& events = "") {
  scenario.options.scheduler = scheduler;
  std::vector<std::string> keys;
  for (const Diagnostic& found : scenario.play("", events).diagnostics) {
    if (found.code == code::kNotSimulated) keys.push_back(found.where.key);
  }
  return keys;
}

TEST(UnmodelledKeys, EachKeyIsModelledOrWarnedOfOrWithoutBearing) {
  for (const KeySpec& spec : all_keys()) {
    EXPECT_EQ(std::ranges::count(treatments::kModelled, spec.id) +
                  std::ranges::count(treatments::kWithoutBearing, spec.id) +
                  std::ranges::count(unmodelled_keys(), spec.id, &Unmodelled::key),
              1)
        << spec.name << " needs one place in key_treatments.hpp or simulator/unmodelled.cpp";
  }
}

TEST(UnmodelledKeys, EachGetsAWarningUnlessItHasItsDefault) {
  for (const Unmodelled& row : unmodelled_keys()) {
    const std::string name = typed_name(row.key);
    SCOPED_TRACE(name);
    Scenario scenario{{{name, unusual_value(row)}}};
    EXPECT_EQ(keys_warned_of(scenario).empty(), row.when == Unmodelled::When::kPreemptingUnderCapsched);
    scenario.keys[kPreemptionSwitch] = "true";
    EXPECT_THAT(keys_warned_of(scenario), testing::ElementsAre(testing::EndsWith(name)));
    EXPECT_EQ(keys_warned_of(scenario, SchedulerKind::kStock).empty(), row.when != Unmodelled::When::kAlways);
    if (spec_of(row.key).fallback.empty()) continue;
    scenario.keys[name] = spec_of(row.key).fallback;
    EXPECT_THAT(keys_warned_of(scenario), testing::IsEmpty());
  }
}

TEST(UnmodelledKeys, IncludeTheCautionOfPreemptionButNotItsPace) {
  const std::string prefix = "yarn.resourcemanager.monitor.capacity.preemption.";
  const Scenario scenario{{{kPreemptionSwitch, "true"},
                           {prefix + "natural_termination_factor", "1"},
                           {prefix + "conservative-drf", " TRUE"}}};
  EXPECT_THAT(keys_warned_of(scenario), testing::ElementsAre(prefix + "conservative-drf"));
  EXPECT_THAT(keys_warned_of(scenario, SchedulerKind::kStock), testing::IsEmpty());
}

TEST(UnmodelledKeys, FollowTheReleasesDefaults) {
  Scenario scenario{{{"schedule-asynchronously.enable", "false"}}};
  EXPECT_THAT(keys_warned_of(scenario), testing::SizeIs(1));
  scenario.version = HadoopVersion::k34;
  EXPECT_THAT(keys_warned_of(scenario), testing::IsEmpty());
}

TEST(UnmodelledKeys, IncludeTheTimeoutOfADrainingNode) {
  const Scenario scenario{{{"yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs", "60"}}};
  EXPECT_THAT(keys_warned_of(scenario), testing::IsEmpty());
  EXPECT_THAT(keys_warned_of(scenario, SchedulerKind::kStock,
                             R"({"at_ms": 1, "node": "/a", "state": "DECOMMISSIONING"})"),
              testing::SizeIs(1));
}

}  // namespace
}  // namespace capsched::sim
