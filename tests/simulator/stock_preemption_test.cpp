// Unless a test says otherwise, its figures are those of tests/oracle/play on the same case.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using Keys = std::map<std::string, std::string>;
using Counts = std::vector<std::int64_t>;

constexpr const char* kDominant = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";

struct Job {
  std::string queue;
  Millis submit = 0;
  int count = 64;
  int gib = 1;
  std::string user = "ann";
  int priority = 0;
  std::string label;  ///< of its AM alone
};

/// On four nodes of 16 GiB. Queue a is guaranteed a quarter of them, and b the rest.
struct Contest {
  /// A key that starts with a dot is one of the preemption monitor's.
  Keys keys;
  std::vector<Job> jobs{{"a"}, {"b", 30'000}};
  Millis until = 400'000;
  HadoopVersion version = HadoopVersion::k35;
  std::string cluster =
      R"({"nodes": [{"name": "n", "count": 4, "resources": {"memory-mb": 16384, "vcores": 16}}]})";

  /// Each job's containers at the end, with its AM, and then the number of kills.
  [[nodiscard]] Counts play() const {
    Scenario scenario{.cluster = cluster, .until = until, .version = version};
    scenario.options.scheduler = SchedulerKind::kStock;
    for (const auto& [key, value] : keys)
      scenario.keys[(key.starts_with('.') ? "yarn.resourcemanager.monitor.capacity.preemption" : "") + key] =
          value;
    if (scenario.keys.emplace("root.queues", "a,b").second)
      scenario.keys.insert({{"root.a.capacity", "25"}, {"root.b.capacity", "75"}});
    scenario.keys.insert({{"yarn.resourcemanager.scheduler.monitor.enable", "true"},
                          {"schedule-asynchronously.enable", "false"},
                          {"user-limit-factor", "10"},
                          {"root.a.user-limit-factor", "10"},
                          {"maximum-am-resource-percent", "0.5"}});
    std::string apps;
    for (const Job& job : jobs) {
      apps += fmt::format(
          R"({}{{"queue": "{}", "submit_ms": {}, "user": "{}", "priority": {}, "label": "{}", "requests": [{{"count": {},
                "label": "", "duration_ms": 3600000, "resources": {{"memory-mb": {}, "vcores": 1}}}}]}})",
          apps.empty() ? "" : ",", job.queue, job.submit, job.user, job.priority, job.label, job.count,
          job.gib * 1024);
    }
    const Outcome outcome = scenario.play(apps);
    Counts counts = containers_of(outcome);
    counts.push_back(outcome.preemptions);
    return counts;
  }
};

Keys operator+(Keys keys, const Keys& defaults) {
  keys.insert(defaults.begin(), defaults.end());
  return keys;
}

TEST(StockPreemption, ReturnsAGuaranteeByAFifthOfTheExcessAtATime) {
  EXPECT_EQ(Contest{.until = 60'000}.play(), (Counts{}));
  EXPECT_EQ(Contest{.until = 120'000}.play(), (Counts{}));
  EXPECT_EQ(Contest{}.play(), (Counts{}));
}

TEST(StockPreemption, ObeysItsPaceAndDeadZone) {
  const Keys at_once{{".natural_termination_factor", "1"}, {".total_preemption_per_round", "1"}};
  EXPECT_EQ((Contest{.keys = at_once, .until = 90'000}.play()), (Counts{}));
  EXPECT_EQ(
      (Contest{.keys = Keys{{".total_preemption_per_round", "0.05"}} + at_once, .until = 90'000}.play()),
      (Counts{}));
  EXPECT_EQ((Contest{{{".max_ignored_over_capacity", "1"}}}.play()), (Counts{}));
  EXPECT_EQ(
      (Contest{.keys = {{".monitoring_interval", "10000"}, {".max_wait_before_kill", "0"}}, .until = 90'000}
           .play()),
      (Counts{}));
}

TEST(StockPreemption, TakesNothingWhenItObservesOrTheQueueIsProtected) {
  EXPECT_EQ((Contest{{{".observe_only", "true"}}}.play()), (Counts{}));
  EXPECT_EQ((Contest{{{"root.a.disable_preemption", "true"}}}.play()), (Counts{}));
}

TEST(StockPreemption, NeverSelectsAContainerLargerThanARoundsAllowance) {
  EXPECT_EQ((Contest{.jobs = {{"a", 0, 64, 7}, {"b", 30'000}}}.play()), (Counts{}));
}

TEST(StockPreemption, TakesFromTheYoungestApplicationFirstAndAmsLast) {
  EXPECT_EQ((Contest{.jobs = {{"a", 0, 20}, {"a", 10'000, 42}, {"b", 30'000}}}.play()), (Counts{}));
  const Keys small{{"root.queues", "a,b"},
                   {"root.a.capacity", "3"},
                   {"root.b.capacity", "97"},
                   {"root.a.user-limit-factor", "100"}};
  EXPECT_EQ(
      (Contest{small, {{"a", 0, 1}, {"a", 1000, 1}, {"a", 2000, 1}, {"a", 3000, 1}, {"b", 30'000}}}.play()),
      (Counts{}));
}

TEST(StockPreemption, BalancesOnlyIfItsWaitIsShorterThanANoticesLife) {
  const Keys idle_third{{"root.queues", "a,b,c"},
                        {"root.a.capacity", "25"},
                        {"root.b.capacity", "25"},
                        {"root.c.capacity", "50"}};
  const Keys balance = Keys{{".preemption-to-balance-queue-after-satisfied.enabled", "true"}} + idle_third;
  const std::string wait = ".preemption-to-balance-queue-after-satisfied.max-wait-before-kill";
  EXPECT_EQ((Contest{.keys = idle_third, .until = 900'000}.play()), (Counts{}));
  EXPECT_EQ((Contest{.keys = balance, .until = 900'000}.play()), (Counts{}));
  EXPECT_EQ((Contest{.keys = Keys{{wait, "33000"}} + balance, .until = 900'000}.play()), (Counts{}));
  EXPECT_EQ((Contest{.keys = Keys{{wait, "33001"}} + balance, .until = 900'000}.play()), (Counts{}));
}

TEST(StockPreemption, ClearsReservedNodesOnlyIfToldTo) {
  const std::vector<Job> large{{"a"}, {"b", 30'000, 2, 6}};
  EXPECT_EQ((Contest{{}, large}.play()), (Counts{}));
  EXPECT_EQ(
      (Contest{{{".select_based_on_reserved_containers", "true"}, {".total_preemption_per_round", "0.5"}},
               large}
           .play()),
      (Counts{}));
  EXPECT_EQ((Contest{{{".additional_res_balance_based_on_reserved_containers", "true"}}, large}.play()),
            (Counts{}));
}

TEST(StockPreemption, ClearsReservedNodesForAQueueOfHigherPriorityAfterItsDelay) {
  const std::string prefix = "ordering-policy.priority-utilization.underutilized-preemption.";
  const Keys keys{{"root.ordering-policy", "priority-utilization"},
                  {"root.b.priority", "1"},
                  {prefix + "enabled", "true"},
                  {"root.a.disable_preemption", "true"}};
  const std::vector<Job> large{{"a", 0, 61}, {"b", 30'000, 1, 6}};
  EXPECT_EQ((Contest{keys, large, 100'000}.play()), (Counts{}));
  EXPECT_EQ((Contest{keys, large, 120'000}.play()), (Counts{}));
  EXPECT_EQ((Contest{Keys{{prefix + "reserved-container-delay-ms", "0"}} + keys, large, 60'000}.play()),
            (Counts{}));
}

TEST(StockPreemption, MovesAReservationToANodeThatCanBeCleared) {
  const std::string prefix = "ordering-policy.priority-utilization.underutilized-preemption.";
  const Keys keys{{"root.ordering-policy", "priority-utilization"},
                  {"root.b.priority", "1"},
                  {prefix + "enabled", "true"},
                  {"root.a.disable_preemption", "true"},
                  {".total_preemption_per_round", "0.5"}};
  Contest contest{keys, {{"a", 0, 58}, {"b", 30'000, 1, 16}}};
  contest.keys["yarn.scheduler.maximum-allocation-mb"] = "16384";
  EXPECT_EQ(contest.play(), (Counts{}));
  contest.keys[prefix + "allow-move-reservation"] = "true";
  EXPECT_EQ(contest.play(), (Counts{}));
}

TEST(StockPreemption, KillsLazilyOnlyForAContainerThatThenStarts) {
  const std::vector<Job> large{{"a"}, {"b", 30'000, 4, 6}};
  EXPECT_EQ((Contest{{{"lazy-preemption-enabled", "true"}}}.play()), (Counts{}));
  EXPECT_EQ((Contest{{{"lazy-preemption-enabled", "true"}}, large}.play()), (Counts{}));
}

TEST(StockPreemption, StopsAtTheFirstSettledResourceIfConservative) {
  const Keys gpus{{"resource-calculator", kDominant}, {"yarn.resource-types", "yarn.io/gpu"}};
  EXPECT_EQ(Contest{gpus}.play(), (Counts{}));
  EXPECT_EQ((Contest{Keys{{".conservative-drf", "true"}} + gpus}.play()), (Counts{}));
}

TEST(StockPreemption, FailsOn34WhileAManagedParentHasNoChild) {
  Contest contest{{{"root.queues", "a,b,c"},
                   {"root.a.capacity", "25"},
                   {"root.b.capacity", "50"},
                   {"root.c.capacity", "25"},
                   {"root.b.user-limit-factor", "10"},
                   {"root.c.auto-create-child-queue.enabled", "true"}}};
  EXPECT_EQ(contest.play(), (Counts{}));
  contest.version = HadoopVersion::k33;
  EXPECT_EQ(contest.play(), (Counts{}));
  contest.version = HadoopVersion::k34;
  EXPECT_EQ(contest.play(), (Counts{}));
  contest.keys["root.c.disable_preemption"] = "true";
  EXPECT_EQ(contest.play(), (Counts{}));
}

/// Ann fills the only queue, and then Bob, at a higher priority, wants as much.
Contest within_queue(const Keys& keys) {
  return {keys + Keys{{"root.queues", "a"},
                      {"root.a.capacity", "100"},
                      {"yarn.cluster.max-application-priority", "9"},
                      {"root.a.minimum-user-limit-percent", "50"},
                      {".intra-queue-preemption.enabled", "true"}},
          {{"a"}, {"a", 30'000, 64, 1, "bob", 5}}};
}

TEST(StockPreemptionWithinAQueue, PutsUserLimitsOrPrioritiesFirst) {
  const Keys unlimited{{"root.a.minimum-user-limit-percent", "100"}};
  EXPECT_EQ(within_queue({}).play(), (Counts{}));
  EXPECT_EQ(within_queue(unlimited).play(), (Counts{}));
  EXPECT_EQ(
      within_queue(Keys{{".intra-queue-preemption.preemption-order-policy", "priority_first"}} + unlimited)
          .play(),
      (Counts{}));
}

TEST(StockPreemptionWithinAQueue, ObeysItsThresholdLimitAndExemption) {
  EXPECT_EQ(within_queue({{".intra-queue-preemption.minimum-threshold", "1.5"}}).play(), (Counts{}));
  EXPECT_EQ(within_queue({{".intra-queue-preemption.max-allowable-limit", "0.01"}}).play(), (Counts{}));
  EXPECT_EQ(within_queue({{"root.a.intra-queue-preemption.disable_preemption", "true"}}).play(), (Counts{}));
}

TEST(StockPreemptionWithinAQueue, IsConservativeByDefault) {
  const Keys gpus{{"resource-calculator", kDominant}, {"yarn.resource-types", "yarn.io/gpu"}};
  EXPECT_EQ(within_queue(gpus).play(), (Counts{}));
  EXPECT_EQ(within_queue(Keys{{".intra-queue-preemption.conservative-drf", "false"}} + gpus).play(),
            (Counts{}));
}

TEST(StockPreemptionWithinAQueue, EvensOutUsersOfAFairQueueButNotOneUsersApplications) {
  Contest contest = within_queue({{"root.a.ordering-policy", "fair"}});
  contest.jobs = {{"a", 0, 200}, {"a", 30'000, 200, 1, "bob"}};
  EXPECT_EQ(contest.play(), (Counts{}));
  contest.jobs[1].user = "ann";
  EXPECT_EQ(contest.play(), (Counts{}));
}

constexpr const char* kLentNodes = R"({"labels": [{"name": "CORE", "exclusive": false}],
    "nodes": [{"name": "n", "count": 2, "label": "CORE", "resources": {"memory-mb": 24576, "vcores": 24}}]})";

TEST(StockPreemptionWithinAQueue, TakesNothingForAnApplicationThatOnlyBorrows) {
  Contest contest = within_queue({{"root.accessible-node-labels.CORE.capacity", "100"},
                                  {"root.a.accessible-node-labels", "CORE"},
                                  {"root.a.accessible-node-labels.CORE.capacity", "100"}});
  contest.cluster = kLentNodes;
  contest.jobs = {{"a", 0, 300, 1, "ann", 0, "CORE"}, {"a", 60'000, 300, 1, "bob", 0, "CORE"}};
  EXPECT_EQ(contest.play(), (Counts{}));
}

}  // namespace
}  // namespace capsched::sim
