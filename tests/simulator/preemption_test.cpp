// Preemption under the plugin. Hadoop's own is in stock_preemption_test.cpp.
#include <gmock/gmock.h>

#include "core/input_error.hpp"
#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

/// Queue p.a fills all 64 GiB. At 9 s queue b, which is guaranteed 48, wants as much.
Outcome play_late_queue(std::map<std::string, std::string> keys,
                        const std::map<std::string, std::string>& preemption_keys = {}) {
  keys.insert({{"yarn.resourcemanager.scheduler.monitor.enable", "true"},
               {"root.queues", "p,b"},
               {"root.p.queues", "a"},
               {"root.p.capacity", "25"},
               {"root.p.a.capacity", "100"},
               {"root.p.a.user-limit-factor", "-1"},
               {"root.b.capacity", "75"}});
  for (const auto& [key, value] : preemption_keys)
    keys["yarn.resourcemanager.monitor.capacity.preemption." + key] = value;
  const std::string rest =
      R"("user": "u", "master": null, "requests": [{"count": 64, "resources": {"memory-mb": 1024, "vcores": 1}}]})";
  return Scenario{keys}
      .under(SchedulerKind::kCapsched)
      .play(R"({"name": "early", "queue": "a", )" + rest +
            R"(, {"name": "late", "queue": "b", "submit_ms": 9000, )" + rest);
}

TEST(SimulatedPreemption, RestoresAGuaranteeAndAsksAgain) {
  const Outcome outcome = play_late_queue({});
  EXPECT_THAT(containers_of(outcome), testing::ElementsAre(17, 47));
  EXPECT_EQ(outcome.preemptions, 47);
  EXPECT_EQ(outcome.queues[0].waiting, 64);
  // Seven rounds of notices from one within 3 s of 9 s, 15 s of waiting, and the AM's next heartbeat.
  EXPECT_THAT(outcome.end, within_heartbeats(9'000 + 6 * 3'000 + 15'000, 4));
  EXPECT_THAT(outcome.diagnostics, testing::IsEmpty());
}

TEST(SimulatedPreemption, ObeysItsPaceAndDeadZone) {
  const Outcome outcome = play_late_queue({}, {{"monitoring_interval", "10000"},
                                               {"max_wait_before_kill", "1000000000000"},
                                               {"total_preemption_per_round", "1"},
                                               {"max_ignored_over_capacity", "1"}});
  EXPECT_EQ(outcome.preemptions, 32);
  EXPECT_THAT(outcome.end, within_heartbeats(1'000'000'009'000, 11));
}

TEST(SimulatedPreemption, CanBeTurnedOff) {
  EXPECT_EQ(play_late_queue({{"yarn.resourcemanager.scheduler.monitor.enable", "false"}}).preemptions, 0);
  EXPECT_EQ(play_late_queue({{"yarn.resourcemanager.scheduler.monitor.policies", "my.Own"}}).preemptions, 0);
  EXPECT_EQ(play_late_queue({}, {{"observe_only", "true"}}).preemptions, 0);
}

TEST(SimulatedPreemption, InheritsProtection) {
  const Outcome inherited = play_late_queue({{"root.p.disable_preemption", "true"}});
  EXPECT_EQ(inherited.preemptions, 0);
  EXPECT_EQ(inherited.end, 9000);
  EXPECT_EQ(play_late_queue({{"root.disable_preemption", "true"}, {"root.p.a.disable_preemption", "false"}})
                .preemptions,
            47);
}

/// Ann fills the only queue. At 9 s Bob, with a higher priority, wants as much.
Outcome play_late_user(std::map<std::string, std::string> keys,
                       const std::string& order = "userlimit_first") {
  const std::string prefix = "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.";
  keys.insert({{"yarn.resourcemanager.scheduler.monitor.enable", "true"},
               {"yarn.cluster.max-application-priority", "9"},
               {"root.default.minimum-user-limit-percent", "50"},
               {prefix + "enabled", "true"},
               {prefix + "preemption-order-policy", order}});
  const std::string rest =
      R"("master": null, "requests": [{"count": 64, "resources": {"memory-mb": 1024, "vcores": 1}}]})";
  return Scenario{keys}
      .under(SchedulerKind::kCapsched)
      .play(R"({"name": "early", "user": "ann", )" + rest +
            R"(, {"name": "late", "user": "bob", "priority": 5, "submit_ms": 9000, )" + rest);
}

TEST(SimulatedPreemption, WorksWithinAQueue) {
  const Outcome outcome = play_late_user({});
  EXPECT_THAT(containers_of(outcome), testing::ElementsAre(33, 31));
  EXPECT_EQ(outcome.preemptions, 31);
  EXPECT_THAT(outcome.diagnostics, testing::IsEmpty());
  const std::map<std::string, std::string> unlimited{{"root.default.minimum-user-limit-percent", "100"}};
  EXPECT_EQ(play_late_user(unlimited).preemptions, 0);
  EXPECT_EQ(play_late_user(unlimited, "PRIORITY_FIRST").preemptions, 64);
}

TEST(SimulatedPreemption, InheritsBothProtectionsWithinAQueue) {
  EXPECT_EQ(play_late_user({{"root.intra-queue-preemption.disable_preemption", "true"}}).preemptions, 0);
  EXPECT_EQ(play_late_user({{"root.disable_preemption", "true"}}).preemptions, 0);
}

TEST(SimulatedPreemption, ExplainsWhoWaitsForIt) {
  const Scenario scenario{.keys = {{"yarn.resourcemanager.scheduler.monitor.enable", "true"},
                                   {"root.queues", "a,b"},
                                   {"root.a.capacity", "25"},
                                   {"root.a.user-limit-factor", "-1"},
                                   {"root.b.capacity", "75"}},
                          .until = 20'000};
  const Outcome outcome = scenario.under(SchedulerKind::kCapsched).play(R"(
      {"name": "early", "queue": "a", "user": "u", "master": null,
       "requests": [{"count": 20, "resources": {"memory-mb": 3072, "vcores": 1}}]},
      {"name": "large", "queue": "b", "user": "u", "master": null, "submit_ms": 9000,
       "requests": [{"count": 4, "resources": {"memory-mb": 7168, "vcores": 1},
                     "gang": {"mode": "hard", "tier": 1}}]},
      {"name": "small", "queue": "a", "user": "u", "master": null, "submit_ms": 13000,
       "requests": [{"count": 4, "resources": {"memory-mb": 1024, "vcores": 1}}]})");
  ASSERT_EQ(codes_of(outcome.apps[1]), Codes{reason::kPreempting});
  EXPECT_THAT(outcome.apps[1].waiting[0].sentence(),
              testing::HasSubstr("room for 4 containers by taking 10"));
  EXPECT_THAT(outcome.apps[1].waiting[0].key, testing::EndsWith("max_wait_before_kill"));
  ASSERT_EQ(codes_of(outcome.apps[2]), Codes{reason::kRoomHeld});
  EXPECT_THAT(outcome.apps[2].waiting[0].message, testing::HasSubstr("in root.b"));
}

TEST(SimulatedPreemption, RefusesUnusableValues) {
  EXPECT_THROW(play_late_user({}, "fair"), InputError);
  EXPECT_THROW(play_late_queue({}, {{"monitoring_interval", "0"}}), InputError);
  EXPECT_THROW(play_late_queue({}, {{"max_wait_before_kill", "15s"}}), InputError);
}

}  // namespace
}  // namespace capsched::sim
