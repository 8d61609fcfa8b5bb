#include <gmock/gmock.h>

#include "core/input_error.hpp"
#include "tests/sim/scenario.hpp"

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
  return Scenario{keys}.play(R"({"name": "early", "queue": "a", )" + rest +
                             R"(, {"name": "late", "queue": "b", "submit_ms": 9000, )" + rest);
}

TEST(SimulatedPreemption, RestoresAGuaranteeAndAsksAgain) {
  const Outcome outcome = play_late_queue({});
  EXPECT_THAT(containers_of(outcome), testing::ElementsAre(17, 47));
  EXPECT_EQ(outcome.preemptions, 47);
  EXPECT_EQ(outcome.queues[0].waiting, 64);
  // Seven rounds of notices from 12 s, and 15 s of waiting.
  EXPECT_EQ(outcome.end, 45'000);
  EXPECT_THAT(outcome.diagnostics, testing::IsEmpty());
}

TEST(SimulatedPreemption, ObeysItsPaceAndDeadZone) {
  const Outcome outcome = play_late_queue({}, {{"monitoring_interval", "10000"},
                                               {"max_wait_before_kill", "1000000000000"},
                                               {"total_preemption_per_round", "1"},
                                               {"max_ignored_over_capacity", "1"}});
  EXPECT_EQ(outcome.preemptions, 32);
  EXPECT_EQ(outcome.end, 1'000'000'010'000);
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

TEST(SimulatedPreemption, RefusesUnusableValues) {
  EXPECT_THROW(play_late_queue({}, {{"monitoring_interval", "0"}}), InputError);
  EXPECT_THROW(play_late_queue({}, {{"max_wait_before_kill", "15s"}}), InputError);
}

}  // namespace
}  // namespace capsched::sim
