// What the plugin's ResourceManager does around the allocator, and the simulator therefore under capsched.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::ElementsAre;

// The executors fill the node and are released at 11,383. It hears of that at 11,860, and reports at 12,860.
constexpr const char* kExecutorsAndAWaiter = R"(
    {"master": null, "linger_ms": 60000,
     "requests": [{"count": 2, "tasks": 2, "resources": {"memory-mb": 8192}, "duration_ms": 10000}]},
    {"master": null, "submit_ms": 5000, "requests": [{"resources": {"memory-mb": 8192}}]})";

TEST(StoppingContainers, KeepTheirRoomUntilTheNodeReportsTheirEnd) {
  const Outcome outcome = one_node().play(kExecutorsAndAWaiter);
  EXPECT_EQ(outcome.apps[0].requests[0].finished, 11'383);
  EXPECT_EQ(outcome.apps[1].requests[0].started, 13'000);
}

TEST(StoppingContainers, AreNoLossIfTheirNodeFails) {
  const Outcome outcome = one_node().play(kExecutorsAndAWaiter, R"(
      {"at_ms": 11500, "node": "n", "state": "LOST"}, {"at_ms": 20000, "node": "n", "state": "RUNNING"})");
  EXPECT_EQ(outcome.lost, 0);
  EXPECT_EQ(outcome.apps[1].requests[0].started, 20'000);
}

TEST(StoppingContainers, DelayThePlacementThatTheyWerePreemptedFor) {
  Scenario scenario = one_node();
  scenario.keys = {{"root.queues", "a,b"},
                   {"root.a.capacity", "50"},
                   {"root.a.user-limit-factor", "2"},
                   {"root.b.capacity", "50"},
                   {"yarn.resourcemanager.scheduler.monitor.enable", "true"}};
  const Outcome outcome = scenario.play(R"(
      {"queue": "a", "master": null, "requests": [{"count": 16, "resources": {}}]},
      {"queue": "b", "master": null, "submit_ms": 5000, "requests": [{"resources": {}}]})");
  EXPECT_EQ(outcome.preemptions, 1);
  // The kill is at 21,861.
  EXPECT_EQ(outcome.apps[1].requests[0].started, 24'000);
}

/// The AMs of a may hold 4 GiB of its guarantee, and 16 GiB of an idle cluster. For 20 s, b holds that many
/// GiB.
std::vector<std::int64_t> ams_beside(int gib, const std::vector<int>& submitted_ms) {
  const Scenario scenario{{{"root.queues", "a,b"},
                           {"root.a.capacity", "25"},
                           {"root.b.capacity", "75"},
                           {"user-limit-factor", "100"},
                           {"maximum-am-resource-percent", "0.25"}}};
  std::string apps = fmt::format(
      R"({{"queue": "b", "master": null, "requests": [{{"count": {}, "resources": {{}}, "duration_ms": 20000}}]}})",
      gib);
  for (const int at : submitted_ms)
    apps += fmt::format(R"(, {{"queue": "a", "submit_ms": {}, "master": {{"memory-mb": 4096}}}})", at);
  return containers_of(scenario.under(SchedulerKind::kCapsched).play(apps));
}

TEST(PluginsAmLimit, GoesByTheRoomThatThereIsAtAnArrival) {
  EXPECT_THAT(ams_beside(48, {10'000, 40'000}), ElementsAre(0, 1, 1));
}

TEST(PluginsAmLimit, IsTriedAgainInALeafThatHadNoRoom) {
  EXPECT_THAT(ams_beside(64, {10'000, 10'000, 10'000}), ElementsAre(0, 1, 1, 1));
}

}  // namespace
}  // namespace capsched::sim
