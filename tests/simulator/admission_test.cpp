#include <gmock/gmock.h>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// An unmanaged application with one request for containers of 1 GiB.
std::string asking(const std::string& fields, const std::string& request) {
  return "{" + fields + R"(, "master": null, "requests": [{"resources": {}, )" + request + "}]}";
}

Scenario plugin_with(const std::map<std::string, std::string>& keys = {}) {
  return Scenario{keys}.under(SchedulerKind::kCapsched);
}

const Scenario kCapped = plugin_with({{"capsched.root.default.capability", "[vcores=8]"}});

TEST(Capability, CapsAResourceThatTheCalculatorIgnores) {
  const Outcome outcome = kCapped.play(asking(R"("user": "u")", R"("count": 9)"));
  EXPECT_THAT(containers_of(outcome), ElementsAre(8));
  EXPECT_EQ(outcome.apps[0].waiting.at(0).sentence(),
            "request 1 lacks 1 container: root.default has a capability of 8 vcores: it holds 8 vcores, and "
            "it needs 1 vcore more; see capsched.root.default.capability");
  EXPECT_THAT(outcome.diagnostics, IsEmpty());
}

TEST(Capability, IsNotFilledByAms) {
  Scenario scenario =
      plugin_with({{"capsched.root.capability", "[memory=6Gi]"}, {"maximum-am-resource-percent", "0.3"}});
  std::string apps;
  for (int user = 0; user < 6; ++user)
    apps += (user > 0 ? R"(, {"user": "u)" : R"({"user": "u)") + std::to_string(user) +
            R"(", "requests": [{"count": 2, "resources": {}}]})";
  const Outcome outcome = scenario.play(apps);
  EXPECT_THAT(containers_of(outcome), ElementsAre(3, 3, 0, 0, 0, 0));
  EXPECT_EQ(
      outcome.apps[2].waiting.at(0).sentence(),
      "root has a capability of 6 GiB: the AMs of root.default may hold 2 GiB of that, they hold 2 GiB, "
      "and it needs 1 GiB more; see capsched.root.capability");
  scenario.keys["capsched.root.capability"] = "[memory=20Gi]";
  EXPECT_THAT(containers_of(scenario.play(apps)), testing::Each(3));
}

TEST(Admission, ARefusedGangStartsNoMasterAndHoldsNoPlace) {
  Scenario scenario = kCapped;
  scenario.keys["root.default.max-parallel-apps"] = "1";
  const Outcome outcome = scenario.play(R"({"requests": [{"count": 8, "resources": {}, "gang": {}}]},
                                           {"requests": [{"count": 7, "resources": {}, "gang": {}}]})");
  EXPECT_THAT(containers_of(outcome), ElementsAre(0, 8));
  EXPECT_FALSE(outcome.apps[0].admitted);
  EXPECT_EQ(codes_of(outcome.apps[0]), Codes{"NOT_ADMITTED"});
  EXPECT_THAT(outcome.apps[0].waiting[0].message, HasSubstr("its minimum of 9 vcores, with the 8 vcores"));
}

TEST(Admission, FollowsWhenAnEarlierMinimumIsNoLongerNeeded) {
  const std::string gang = R"("count": 6, "duration_ms": 1000, "gang": {})";
  const Outcome outcome =
      kCapped.play(R"({"master": null, "requests": [{"resources": {}}, {"resources": {}, )" + gang + "}]}," +
                   asking(R"("user": "v")", gang) + "," + asking(R"("user": "w")", gang));
  // Each is admitted once the gang before it is done, although the first application runs on.
  for (const std::size_t app : {1, 2}) {
    const Millis done = outcome.apps[app - 1].requests.back().finished.value();
    EXPECT_THAT(outcome.apps[app].activated.value(), within_heartbeats(done, 1));
  }
}

TEST(Admission, ALifetimeEndsTheWaitForIt) {
  Scenario scenario = kCapped;
  scenario.keys["root.default.default-application-lifetime"] = "1";
  const Outcome outcome = scenario.play(asking(R"("user": "u")", R"("count": 9, "gang": {})"));
  EXPECT_EQ(outcome.apps[0].state, AppState::kKilled);
  EXPECT_FALSE(outcome.apps[0].admitted);
}

TEST(Gangs, SayWhichNodesAreOfNoUse) {
  const std::string first = asking(R"("submit_ms": 1)", R"("count": 4)") + ",";
  const Outcome outcome = plugin_with().play(
      first + asking(R"("submit_ms": 5000)", R"("count": 32, "gang": {"mode": "hard", "tier": 1})"),
      R"({"at_ms": 0, "node": "b0", "state": "SILENT"})");
  EXPECT_THAT(outcome.apps[1].waiting.at(0).message,
              HasSubstr("; nodes left out: 1 not running and 1 in other domains"));
  const Outcome parts =
      plugin_with().play(first + asking(R"("submit_ms": 5000)",
                                        R"("count": 32, "gang": {"subgroup": {"size": 32, "tier": 1}})"));
  EXPECT_THAT(parts.apps[1].waiting.at(0).message,
              HasSubstr("the cluster has room for 0 in whole subgroups"));
}

TEST(Gangs, SubgroupsStayInTheirRacks) {
  const auto placed = [](const std::string& size) {
    return plugin_with()
        .play(asking(R"("user": "u")",
                     R"("count": 60, "gang": {"subgroup": {"tier": 1, "size": )" + size + "}}"))
        .apps[0]
        .containers;
  };
  EXPECT_EQ(placed("30"), 60);
  EXPECT_EQ(placed("20"), 0);
}

TEST(Priorities, TheHigherApplicationIsServedFirst) {
  const Outcome outcome = Scenario{{{"yarn.cluster.max-application-priority", "5"}}}.play(
      asking(R"("priority": 1)", R"("count": 40)") + "," + asking(R"("priority": 2)", R"("count": 40)"));
  EXPECT_THAT(containers_of(outcome), ElementsAre(24, 40));
}

TEST(Priorities, OfQueuesCountOnlyUnderTheirParentsPolicy) {
  Scenario scenario{{{"root.queues", "a,b"},
                     {"root.a.capacity", "50"},
                     {"root.b.capacity", "50"},
                     {"root.a.user-limit-factor", "2"},
                     {"root.b.user-limit-factor", "2"},
                     {"root.b.priority", "1"}}};
  const std::string apps =
      asking(R"("queue": "a")", R"("count": 8)") + "," + asking(R"("queue": "b")", R"("count": 8)");
  scenario.options.scheduler = SchedulerKind::kCapsched;
  scenario.keys["capsched.root.capability"] = "[vcores=8]";
  EXPECT_THAT(containers_of(scenario.play(apps)), ElementsAre(4, 4));
  scenario.keys["root.ordering-policy"] = "priority-utilization";
  EXPECT_THAT(containers_of(scenario.play(apps)), ElementsAre(0, 8));
}

TEST(UserWeights, ScaleAUsersLimit) {
  const Outcome outcome =
      Scenario{{{"root.user-settings.u.weight", "0.25"}}}.play(asking(R"("user": "u")", R"("count": 64)"));
  EXPECT_THAT(containers_of(outcome), ElementsAre(17));
  EXPECT_THAT(outcome.apps[0].waiting.at(0).message, HasSubstr("the user's weight of 0.25"));
}

}  // namespace
}  // namespace capsched::sim
