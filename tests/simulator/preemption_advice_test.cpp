// Where preemption does not help, the reason says why, and changing the key that it names does help.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/text.hpp"
#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::HasSubstr;

const std::string kMonitors = "yarn.resourcemanager.scheduler.monitor.";
const std::string kPolicy = "yarn.resourcemanager.monitor.capacity.preemption.";
const std::string kWithin = kPolicy + "intra-queue-preemption.";

/// Containers that never end.
std::string holder(std::string_view fields, int count, int gib = 1) {
  return fmt::format(
      R"({{"master": null, {}, "requests": [{{"count": {}, "resources": {{"memory-mb": {}}}}}]}})", fields,
      count, gib * 1024);
}

class PreemptionAdvice : public testing::TestWithParam<SchedulerKind> {
 protected:
  void SetUp() override {
    scenario.options.scheduler = GetParam();
    scenario.until = 1'800'000;
    scenario.keys = {{"root.queues", "a,b"},         {"root.a.capacity", "1w"},
                     {"root.b.capacity", "1w"},      {"user-limit-factor", "10"},
                     {kMonitors + "enable", "true"}, {"yarn.cluster.max-application-priority", "9"}};
  }

  /// `a` fills the cluster, and then `b` asks.
  static std::string late_comer(int count = 8, int gib = 1) {
    return holder(R"("queue": "a")", 64) + "," + holder(R"("queue": "b", "submit_ms": 100000)", count, gib);
  }

  /// The same within `b`, at its maximum.
  std::string rivals(std::string_view second) {
    scenario.keys.insert({{"root.b.maximum-capacity", "50"}, {"root.b.minimum-user-limit-percent", "50"}});
    return holder(R"("queue": "b")", 32) + "," +
           holder(fmt::format(R"("queue": "b", "submit_ms": 100000, {})", second), 8);
  }

  /// Of the last application.
  void expect_advice(const std::string& apps, const std::string& why, const std::string& key,
                     const std::string& value) {
    // A node that reports its state keeps the run going, and with it the waiting.
    const Outcome before = scenario.play(apps, R"({"at_ms": 1800000, "node": "/", "state": "RUNNING"})");
    const AppOutcome& app = before.apps.back();
    ASSERT_EQ(app.waiting.size(), 1);
    EXPECT_THAT(app.waiting[0].sentence(), testing::AllOf(HasSubstr(why), HasSubstr(key)));
    const WaitingCause& cause = before[app.waited.at(0).cause];
    EXPECT_THAT(cause.remark, HasSubstr(why));
    EXPECT_EQ(cause.key, app.waiting[0].key);
    scenario.keys.erase(std::string(short_key(key)));
    scenario.keys[key] = value;
    EXPECT_GT(scenario.play(apps).apps.back().containers, app.containers);
  }

  Scenario scenario;
};

INSTANTIATE_TEST_SUITE_P(Both, PreemptionAdvice,
                         testing::Values(SchedulerKind::kStock, SchedulerKind::kCapsched),
                         [](const auto& tested) { return std::string(name_of(tested.param)); });

TEST_P(PreemptionAdvice, ItIsOff) {
  scenario.keys.erase(kMonitors + "enable");
  expect_advice(late_comer(), "preemption is off", kMonitors + "enable", "true");
}

TEST_P(PreemptionAdvice, ItIsNoneOfThePolicies) {
  scenario.keys[kMonitors + "policies"] = " ";
  expect_advice(late_comer(), "not among the monitors", kMonitors + "policies",
                std::string(spec_of(Key::kMonitorPolicies).fallback));
}

TEST_P(PreemptionAdvice, ItOnlyObserves) {
  scenario.keys[kPolicy + "observe_only"] = "true";
  expect_advice(late_comer(), "only observes", kPolicy + "observe_only", "false");
}

TEST_P(PreemptionAdvice, ARoundMayTakeNothing) {
  scenario.keys[kPolicy + "total_preemption_per_round"] = "0";
  expect_advice(late_comer(), "may take nothing", kPolicy + "total_preemption_per_round", "0.1");
}

TEST_P(PreemptionAdvice, TheHolderIsProtectedByItsParent) {
  scenario.keys["root.disable_preemption"] = "true";
  expect_advice(late_comer(), "root is protected", "yarn.scheduler.capacity.root.disable_preemption",
                "false");
}

TEST_P(PreemptionAdvice, BothObstaclesAreNamed) {
  scenario.keys.erase(kMonitors + "enable");
  scenario.keys["root.a.disable_preemption"] = "true";
  const Reason reason = scenario.play(late_comer()).apps[1].waiting.at(0);
  EXPECT_EQ(reason.key, kMonitors + "enable");
  EXPECT_THAT(reason.message, HasSubstr("besides, root.a is protected from preemption (see "
                                        "yarn.scheduler.capacity.root.a.disable_preemption)"));
}

TEST_P(PreemptionAdvice, TheHolderIsInTheDeadZone) {
  expect_advice(late_comer(32), "leaves root.a alone within 10%", kPolicy + "max_ignored_over_capacity", "0");
}

TEST_P(PreemptionAdvice, TheQueueHasItsGuarantee) {
  scenario.keys[kPolicy + "max_ignored_over_capacity"] = "0";
  expect_advice(late_comer(40), "root.b already has its own", "yarn.scheduler.capacity.root.b.capacity",
                "3w");
}

TEST_P(PreemptionAdvice, TheQueueHasNoGuarantee) {
  scenario.keys["root.b.capacity"] = "0w";
  scenario.keys["root.b.user-limit-factor"] = "-1";
  scenario.keys["root.b.maximum-applications"] = "10";
  expect_advice(late_comer(), "root.b has none", "yarn.scheduler.capacity.root.b.capacity", "1w");
}

TEST_P(PreemptionAdvice, TheUserIsAtItsLimit) {
  scenario.keys["root.b.user-limit-factor"] = "0.25";
  expect_advice(late_comer(20), "no user past the user limit",
                "yarn.scheduler.capacity.root.b.user-limit-factor", "1");
}

TEST_P(PreemptionAdvice, NoKeyHelpsAQueueThatHoldsEverything) {
  const Reason reason = scenario.play(holder(R"("queue": "a")", 70)).apps[0].waiting.at(0);
  EXPECT_THAT(reason.message, HasSubstr("no other queue holds anything"));
  EXPECT_EQ(reason.key, "");
}

TEST_P(PreemptionAdvice, WithinAQueueItIsOff) {
  expect_advice(rivals(R"("user": "bob")"), "intra-queue preemption is off", kWithin + "enabled", "true");
}

TEST_P(PreemptionAdvice, WithinAQueueItIsDisabled) {
  const std::string key = "yarn.scheduler.capacity.root.b.intra-queue-preemption.disable_preemption";
  scenario.keys.insert({{kWithin + "enabled", "true"}, {key, "true"}});
  expect_advice(rivals(R"("user": "bob")"), "is disabled in root.b", key, "false");
}

TEST_P(PreemptionAdvice, WithinAQueueItIsBelowItsThreshold) {
  scenario.keys.insert({{kWithin + "enabled", "true"}, {kWithin + "minimum-threshold", "1.5"}});
  expect_advice(rivals(R"("user": "bob")"), "uses 150% of its guarantee", kWithin + "minimum-threshold",
                "0.5");
}

TEST_P(PreemptionAdvice, WithinAQueueUserLimitsComeFirst) {
  scenario.keys.insert({{kWithin + "enabled", "true"}, {"root.b.minimum-user-limit-percent", "100"}});
  expect_advice(rivals(R"("user": "bob", "priority": 5)"), "user limits before priorities",
                kWithin + "preemption-order-policy", "priority_first");
}

TEST_P(PreemptionAdvice, TheRequestOnlyBorrowsTheLabel) {
  scenario.cluster = R"({"labels": [{"name": "x", "exclusive": false}], "nodes": [
      {"name": "a", "resources": {"memory-mb": 4096, "vcores": 16}},
      {"name": "x", "count": 2, "label": "x", "resources": {"memory-mb": 16384, "vcores": 16}}]})";
  for (const std::string queue : {"root", "root.a", "root.b"})
    scenario.keys[queue + ".accessible-node-labels.x.capacity"] = "1w";
  expect_advice(
      holder(R"("queue": "a", "label": "x")", 32) + "," + holder(R"("queue": "b", "submit_ms": 100000)", 12),
      "not for those that borrow it", "yarn.scheduler.capacity.root.b.default-node-label-expression", "x");
}

TEST_P(PreemptionAdvice, AllItsNodesAreBorrowedAndHeldByAnotherUser) {
  scenario.cluster = R"({"labels": [{"name": "x", "exclusive": false}], "nodes": [
      {"name": "x", "count": 2, "label": "x", "resources": {"memory-mb": 16384, "vcores": 16}}]})";
  scenario.keys.insert({{kWithin + "enabled", "true"},
                        {"root.b.minimum-user-limit-percent", "50"},
                        {"maximum-am-resource-percent", "0.5"}});
  for (const std::string queue : {"root", "root.b"})
    scenario.keys[queue + ".accessible-node-labels.x.capacity"] = "1w";
  const auto borrower = [](std::string_view fields) {
    return fmt::format(
        R"({{"queue": "b", "label": "x", {}, "requests": [{{"count": 40, "label": "", "resources": {{}}}}]}})",
        fields);
  };
  const std::string apps =
      borrower(R"("user": "ann")") + "," + borrower(R"("user": "bob", "submit_ms": 100000)");
  const AppOutcome late = scenario.play(apps).apps[1];
  ASSERT_EQ(codes_of(late), Codes{reason::kNodesFull});
  EXPECT_THAT(late.waiting[0].message, HasSubstr("not for those that borrow it"));
  EXPECT_GT(scenario.play(replace_all(apps, R"("label": "", )", "")).apps[1].containers, late.containers);
}

class StockPreemptionAdvice : public PreemptionAdvice {};

INSTANTIATE_TEST_SUITE_P(Stock, StockPreemptionAdvice, testing::Values(SchedulerKind::kStock),
                         [](const auto& tested) { return std::string(name_of(tested.param)); });

TEST_P(StockPreemptionAdvice, TheVictimsAreMoreThanARoundMayTake) {
  expect_advice(holder(R"("queue": "a")", 8, 8) + "," + holder(R"("queue": "b", "submit_ms": 100000)", 16),
                "larger than all that a round", kPolicy + "total_preemption_per_round", "0.2");
}

TEST_P(StockPreemptionAdvice, OneUsersApplicationsAreNotEvenedOut) {
  scenario.keys.insert({{kWithin + "enabled", "true"}, {"root.b.ordering-policy", "fair"}});
  const std::string apps = rivals(R"("user": "user")");
  EXPECT_THAT(scenario.play(apps).apps[1].waiting.at(0).message,
              HasSubstr("not the applications of one user"));
  EXPECT_EQ(scenario.under(SchedulerKind::kCapsched).play(apps).apps[1].containers, 8);
}

TEST_P(StockPreemptionAdvice, ARunIsStoppedIfItGoesRoundInCircles) {
  scenario.keys["root.b.capacity"] = "3w";
  scenario.keys[kPolicy + "total_preemption_per_round"] = "1";
  // Each container that is killed frees too little for b, so a gets it back.
  const std::string apps =
      holder(R"("queue": "a")", 64, 4) + "," + holder(R"("queue": "b", "submit_ms": 9000)", 64, 8);
  EXPECT_THAT(scenario.play(apps).diagnostics, testing::IsEmpty());
  scenario.until.reset();
  const Outcome outcome = scenario.play(apps);
  EXPECT_TRUE(outcome.cut_short);
  EXPECT_EQ(outcome.diagnostics.at(0).code, "NEVER_SETTLES");
}

TEST_P(StockPreemptionAdvice, AReservationCountsAsHeld) {
  scenario.keys[kPolicy + "total_preemption_per_round"] = "0.2";
  expect_advice(holder(R"("queue": "a")", 63) + "," + holder(R"("queue": "b", "submit_ms": 100000)", 1, 8),
                "what root.b has reserved", kPolicy + "select_based_on_reserved_containers", "true");
}

TEST_P(StockPreemptionAdvice, TheNoticesToBalanceLapse) {
  const std::string balance = kPolicy + "preemption-to-balance-queue-after-satisfied.";
  scenario.keys.insert({{"root.c.capacity", "6w"}, {balance + "enabled", "true"}});
  scenario.keys["root.queues"] = "a,b,c";
  expect_advice(late_comer(32), "lapse before their wait", balance + "max-wait-before-kill", "20000");
}

TEST_P(StockPreemptionAdvice, AnUnusedResourceStopsItWithinAQueue) {
  scenario.in_site = true;
  scenario.keys.insert(
      {{kWithin + "enabled", "true"},
       {"yarn.resource-types", "gpu"},
       {"resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"}});
  scenario.cluster =
      R"({"nodes": [{"name": "a", "count": 4, "resources": {"memory-mb": 16384, "vcores": 16, "gpu": 1}}]})";
  expect_advice(rivals(R"("user": "bob")"), "uses none of some resource", kWithin + "conservative-drf",
                "false");
}

TEST_P(StockPreemptionAdvice, AManagedParentWithoutChildrenStopsItIn34) {
  scenario.version = HadoopVersion::k34;
  scenario.keys["root.queues"] = "a,b,c";
  scenario.keys["root.a.capacity"] = scenario.keys["root.b.capacity"] = "45";
  scenario.keys.insert({{"root.c.capacity", "10"}, {"root.c.auto-create-child-queue.enabled", "true"}});
  expect_advice(late_comer(), "fails while root.c has no child",
                "yarn.scheduler.capacity.root.c.disable_preemption", "true");
}

}  // namespace
}  // namespace capsched::sim
