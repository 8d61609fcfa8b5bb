// All the time in which an application lacks containers is accounted for, by cause, under both schedulers.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::Le;

constexpr Millis kMinute = 60'000;

Millis time_for(const Outcome& outcome, const std::vector<Waited>& waited, std::string_view code = "") {
  Millis sum = 0;
  for (const auto& [cause, time] : waited) sum += code.empty() || outcome[cause].code == code ? time : 0;
  return sum;
}

const WaitingCause& main_cause(const Outcome& outcome, std::size_t app) {
  return outcome[outcome.apps.at(app).waited.at(0).cause];
}

/// Heartbeats add or take a few seconds.
auto about(Millis time) { return AllOf(Ge(time - 15'000), Le(time + 15'000)); }

/// `count` containers of 4 GiB, for ten minutes each.
std::string job(std::string_view fields, int count) {
  return fmt::format(
      R"({{{}, "requests": [{{"count": {}, "resources": {{"memory-mb": 4096}}, "duration_ms": 600000}}]}})",
      fields, count);
}

class Waits : public testing::TestWithParam<SchedulerKind> {
 protected:
  void SetUp() override {
    scenario.options.scheduler = GetParam();
    scenario.keys = {{"root.queues", "etl,web"}, {"root.etl.capacity", "25"}, {"root.web.capacity", "75"}};
  }
  Scenario scenario;
};

INSTANTIATE_TEST_SUITE_P(Both, Waits, testing::Values(SchedulerKind::kStock, SchedulerKind::kCapsched),
                         [](const auto& tested) { return std::string(name_of(tested.param)); });

TEST_P(Waits, NodesAndThenTheUserLimit) {
  scenario.keys["root.web.user-limit-factor"] = "2";
  // The user limit of 16 GiB lets five run at once, so the last of 15 starts in the third wave.
  const Outcome outcome = scenario.play(job(R"("queue": "web", "master": null)", 16) + "," +
                                        job(R"("queue": "etl", "master": null, "submit_ms": 60000)", 15));
  const AppOutcome& late = outcome.apps[1];
  EXPECT_THAT(time_for(outcome, late.waited, reason::kNodesFull), about(9 * kMinute));
  EXPECT_THAT(time_for(outcome, late.waited, reason::kUserLimit), about(20 * kMinute));
  const WaitingCause& cause = main_cause(outcome, 1);
  EXPECT_EQ(cause.what, "root.etl's user limit");
  EXPECT_EQ(cause.key, "yarn.scheduler.capacity.root.etl.user-limit-factor");
  EXPECT_EQ(cause.value, "1");
  EXPECT_THAT(late.wait().value(), about(9 * kMinute));
  // It lacked containers from its submission until its last container started.
  const RequestOutcome& request = late.requests[0];
  EXPECT_EQ(time_for(outcome, late.waited), request.finished.value() - 10 * kMinute - late.submitted);
  EXPECT_TRUE(outcome.causes_are_exact);
}

TEST_P(Waits, AShareAmongUsersNamesItsOwnKey) {
  scenario.keys["root.web.minimum-user-limit-percent"] = "25";
  scenario.keys["root.web.user-settings.bob.weight"] = "0.25";
  const Outcome outcome = scenario.play(job(R"("queue": "web", "master": null, "user": "bob")", 8));
  EXPECT_EQ(main_cause(outcome, 0).key, "yarn.scheduler.capacity.root.web.user-settings.bob.weight");
  EXPECT_EQ(main_cause(outcome, 0).value, "0.25");
}

TEST_P(Waits, AParentsMaximumIsNamedAndItsQueuesAddUp) {
  scenario.keys.insert({{"root.etl.queues", "x,y"},
                        {"root.etl.x.capacity", "50"},
                        {"root.etl.y.capacity", "50"},
                        {"root.etl.maximum-capacity", "25"},
                        {"user-limit-factor", "10"}});
  const Outcome outcome = scenario.play(job(R"("queue": "x", "master": null)", 4) + "," +
                                        job(R"("queue": "y", "master": null, "submit_ms": 60000)", 1));
  EXPECT_EQ(main_cause(outcome, 1).what, "root.etl's maximum");
  EXPECT_EQ(main_cause(outcome, 1).value, "25");
  const Millis both = time_for(outcome, outcome.apps[0].waited) + time_for(outcome, outcome.apps[1].waited);
  for (const std::string path : {"root", "root.etl"}) {
    const QueueOutcome& queue = outcome.queues[index_of(scenario.tree().by_path.at(path))];
    EXPECT_EQ(time_for(outcome, queue.waited), both);
    EXPECT_EQ(queue.turnaround.count, 2);
    EXPECT_EQ(queue.turnaround.p95, outcome.apps[1].turnaround());
  }
}

TEST_P(Waits, TheLimitsOnApplicationsEndAtActivation) {
  const std::string two = job(R"("queue": "etl", "master": {"memory-mb": 4096})", 1) + "," +
                          job(R"("queue": "etl", "master": {"memory-mb": 4096}, "user": "bob")", 1);
  const auto expect_held = [&](std::string_view code, std::string_view key, std::string_view value) {
    const Outcome outcome = scenario.play(two);
    EXPECT_THAT(outcome.apps[1].activated.value(), within_heartbeats(outcome.apps[0].finished.value(), 1));
    EXPECT_EQ(time_for(outcome, outcome.apps[1].waited, code), outcome.apps[1].activated);
    EXPECT_EQ(short_key(main_cause(outcome, 1).key), key);
    EXPECT_EQ(main_cause(outcome, 1).value, value);
  };
  expect_held(reason::kAmLimit, "root.etl.maximum-am-resource-percent", "0.1");
  scenario.keys["root.max-parallel-apps"] = "1";
  expect_held(reason::kMaxParallelApps, "root.max-parallel-apps", "1");
}

TEST_P(Waits, AnIdleClusterCostsOnlyHeartbeats) {
  const Outcome outcome = scenario.play(job(R"("queue": "web")", 8));
  const std::vector<Waited>& waited = outcome.apps[0].waited;
  EXPECT_THAT(time_for(outcome, waited, reason::kHeartbeats), AllOf(Ge(1), Le(15'000)));
  EXPECT_EQ(time_for(outcome, waited), time_for(outcome, waited, reason::kHeartbeats));
}

TEST_P(Waits, RoomThatGoesToOthersIsNoWaitForHeartbeats) {
  scenario.keys.insert({{"schedule-asynchronously.enable", "false"},
                        {"user-limit-factor", "10"},
                        {"maximum-am-resource-percent", "9"}});
  // Each executor that is released leaves room until its node's heartbeat, where an earlier job takes it.
  std::string apps;
  for (int app = 0; app < 200; ++app)
    apps +=
        R"({"queue": "web", "master": null, "requests": [{"count": 4, "tasks": 4, "resources": {"memory-mb": 8192}, "duration_ms": 3000}]},)";
  const Outcome outcome = scenario.play(apps + job(R"("queue": "web", "master": null)", 1));
  const std::vector<Waited>& waited = outcome.apps.back().waited;
  EXPECT_GT(time_for(outcome, waited), 5 * kMinute);
  EXPECT_LE(time_for(outcome, waited, reason::kHeartbeats), 4'000);
}

TEST_P(Waits, ALargeClusterIsFullAlthoughSomeNodeAlwaysHasRoom) {
  scenario.keys.insert({{"schedule-asynchronously.enable", "false"},
                        {"user-limit-factor", "10"},
                        {"maximum-am-resource-percent", "9"}});
  scenario.cluster = R"({"nodes": [{"count": 100, "resources": {"memory-mb": 8192, "vcores": 8}}]})";
  std::string apps;
  for (int app = 0; app < 900; ++app) {
    apps += fmt::format(
        R"({{"queue": "web", "master": null, "requests": [{{"tasks": 1, "resources": {{"memory-mb": 8192}}, "duration_ms": {}}}]}},)",
        1000 + app * 37 % 3000);
  }
  apps.pop_back();
  const Outcome outcome = scenario.play(apps);
  const std::vector<Waited>& waited = outcome.apps.back().waited;
  EXPECT_GT(time_for(outcome, waited), 20'000);
  EXPECT_LE(time_for(outcome, waited, reason::kHeartbeats), 4'000);
}

TEST_P(Waits, WaitingEndsWithTheRun) {
  scenario.until = 5 * kMinute;
  const Outcome outcome = scenario.play(job(R"("queue": "etl", "master": null, "submit_ms": 60000)", 15));
  EXPECT_EQ(time_for(outcome, outcome.apps[0].waited), 4 * kMinute);
  EXPECT_EQ(outcome.queues.front().turnaround.count, 0);
}

TEST_P(Waits, PreemptionThrowsWorkAway) {
  scenario.keys.insert(
      {{"user-limit-factor", "10"}, {"yarn.resourcemanager.scheduler.monitor.enable", "true"}});
  const Outcome outcome = scenario.play(job(R"("queue": "etl", "master": null)", 16) + "," +
                                        job(R"("queue": "web", "master": null, "submit_ms": 105000)", 1));
  ASSERT_EQ(outcome.preemptions, 1);
  ASSERT_EQ(outcome.apps[0].losses.size(), 1);
  EXPECT_THAT(outcome.preempted_work.container_ms, about(2 * kMinute));
  EXPECT_EQ(outcome.preempted_work.memory_mb_ms, 4096 * outcome.preempted_work.container_ms);
  EXPECT_EQ(main_cause(outcome, 1).code, reason::kPreempting);
}

// Requests without containers make the workload large, and the run short.
TEST_P(Waits, ALargeRunHasExactSumsAndNearlyExactCauses) {
  scenario.keys.insert({{"root.etl.maximum-capacity", "50"},
                        {"root.etl.user-limit-factor", "1.5"},
                        {"root.web.minimum-user-limit-percent", "30"},
                        {"maximum-am-resource-percent", "0.2"}});
  std::mt19937 random(7);
  std::string apps;
  for (int app = 0; app < 30; ++app) {
    apps += fmt::format(R"({{"queue": "{}", "user": "u{}", "submit_ms": {}, "requests": [)",
                        random() % 2 == 0 ? "etl" : "web", random() % 3, app * 20'000);
    apps += fmt::format(R"({{"count": {}, "resources": {{"memory-mb": 4096}}, "duration_ms": {}}}]}},)",
                        1 + random() % 12, 30'000 + random() % 200'000);
  }
  apps += R"({"queue": "none", "requests": [)";
  for (int request = 0; request < 1000; ++request) apps += R"({"resources": {"memory-mb": 1}},)";
  apps.back() = ']';
  constexpr std::size_t kFollowed = 25;
  scenario.options.followed_app = kFollowed;
  const Outcome sampled = scenario.play(apps + "}");
  scenario.options.causes = Causes::kExact;
  const Outcome exact = scenario.play(apps + "}");
  EXPECT_FALSE(sampled.causes_are_exact);
  EXPECT_TRUE(exact.causes_are_exact);
  for (std::size_t app = 0; app < exact.apps.size(); ++app) {
    const Millis total = time_for(exact, exact.apps[app].waited);
    EXPECT_EQ(time_for(sampled, sampled.apps[app].waited), total);
    for (const WaitingCause& cause : exact.causes) {
      EXPECT_LE(std::abs(time_for(sampled, sampled.apps[app].waited, cause.code) -
                         time_for(exact, exact.apps[app].waited, cause.code)),
                app == kFollowed ? 0 : total / 20 + 200);
    }
  }
}

TEST(Spread, HasTheMeanTheMedianAndThe95thPercentile) {
  std::vector<Millis> times(40);
  std::iota(times.rbegin(), times.rend(), 1);
  for (Millis& time : times) time *= time;
  const Spread spread = spread_of(times);
  EXPECT_EQ(spread.count, 40);
  EXPECT_EQ(spread.mean, 554);
  EXPECT_EQ(spread.median, 420);
  EXPECT_EQ(spread.p95, 38 * 38);
  EXPECT_EQ(spread_of({7}).p95, 7);
}

}  // namespace
}  // namespace capsched::sim
