// Requests that follow others, executors, and tasks of unequal length.
#include <gmock/gmock.h>

#include <random>

#include "simulator/host/tasks.hpp"
#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

Outcome play_requests(const std::string& requests, const Scenario& scenario = one_node()) {
  return scenario.play(R"({"master": null, "requests": [)" + requests + "]}");
}

TEST(Stages, AreMadeAtTheHeartbeatAfterAllThatTheyFollowIsDone) {
  const Outcome outcome = play_requests(R"({"resources": {}, "duration_ms": 2500},
      {"resources": {}, "duration_ms": 7500},
      {"resources": {}, "duration_ms": 1000, "after": [0]},
      {"resources": {}, "duration_ms": 1000, "after": [0, 1], "after_ms": 1500})");
  EXPECT_THAT(outcome.apps[0].requests,
              ElementsAre(FieldsAre(383, 1'383, 3'883), FieldsAre(383, 1'383, 8'883),
                          FieldsAre(4'383, 5'383, 6'383), FieldsAre(11'383, 12'383, 13'383)));
  EXPECT_EQ(outcome.apps[0].finished, 13'383);
}

TEST(Stages, WithNothingToDoPassOnAtOnce) {
  const Outcome outcome = play_requests(R"({"resources": {}, "count": 0},
      {"resources": {}, "count": 0, "after": [0, 0]}, {"resources": {}, "duration_ms": 1, "after": [1]})");
  EXPECT_EQ(outcome.apps[0].requests[2].made, 383);
}

TEST(Stages, WaitForEverBehindContainersThatNeverEnd) {
  const Outcome outcome = play_requests(R"({"resources": {}}, {"resources": {}, "after": [0]})");
  EXPECT_FALSE(outcome.cut_short);
  EXPECT_EQ(outcome.apps[0].waiting.at(0).message, "request 2 is made once request 1 is done");
}

TEST(UnequalTasks, TakeTheListInTurn) {
  const Outcome outcome =
      play_requests(R"({"count": 3, "resources": {"memory-mb": 8192}, "duration_ms": [4000, 20000]})");
  // The third takes the room of the first, from 6,383.
  EXPECT_EQ(outcome.apps[0].requests[0].finished, 21'383);
  EXPECT_EQ(outcome.queues[0].waits.longest(), 5'860 - 383);
  EXPECT_EQ(play_requests(R"({"count": 2, "tasks": 5, "resources": {}, "duration_ms": [100, 900]})")
                .apps[0]
                .requests[0]
                .finished,
            1'383 + 1'100);
}

TEST(Executors, ShareTheirTasksAndAreReleasedWhenNoneIsLeft) {
  Scenario scenario = one_node();
  std::vector<std::pair<Millis, Amount>> held;
  scenario.options.on_usage = [&](const UsageChange& change) {
    if (change.queue == "root") held.emplace_back(change.at, change.used[kVcores]);
  };
  const Outcome outcome =
      play_requests(R"({"count": 4, "tasks": 9, "resources": {}, "duration_ms": 2200})", scenario);
  EXPECT_EQ(outcome.allocations, 4);
  EXPECT_EQ(outcome.apps[0].requests[0].finished, 1'383 + 3 * 2'200);
  EXPECT_THAT(held, ElementsAre(std::pair(383, 4), std::pair(6'383, 1), std::pair(8'383, 0)));
}

TEST(Executors, AreAskedForOnlyWhileTasksAreLeftForThem) {
  Scenario scenario = one_node();
  const auto asked_at = [&](Millis until) {
    scenario.until = until;
    return play_requests(
               R"({"count": 5, "tasks": 8, "resources": {"memory-mb": 8192}, "duration_ms": 10000})",
               scenario)
        .queues[0]
        .waiting;
  };
  EXPECT_EQ(asked_at(21'382), 3);
  EXPECT_EQ(asked_at(21'383), 2);
  EXPECT_EQ(asked_at(31'383), 0);
  EXPECT_EQ(play_requests(R"({"count": 9, "tasks": 2, "resources": {}, "duration_ms": 1})").allocations, 2);
}

TEST(Executors, RunBillionsOfEqualTasksByArithmetic) {
  for (const char* duration : {"7", "[7, 7]"}) {
    const Outcome outcome =
        play_requests(R"({"count": 10, "tasks": 2000000000, "resources": {}, "duration_ms": )" +
                      std::string(duration) + "}");
    EXPECT_EQ(outcome.apps[0].requests[0].finished, 1'383 + 1'400'000'000);
  }
  EXPECT_EQ(play_requests(R"({"tasks": 2000000000, "resources": {}, "duration_ms": 0})").apps[0].finished,
            2'383);
  EXPECT_TRUE(
      play_requests(R"({"tasks": 99, "resources": {}, "duration_ms": 2305843009213693952})").cut_short);
}

/// Executors that start at `starts`, in that order: when each goes idle, with one step for each task.
std::vector<Millis> idle_times(std::vector<Millis> free_at, const std::vector<Millis>& durations,
                               std::size_t tasks) {
  for (std::size_t task = 0; task < tasks; ++task)
    *std::ranges::min_element(free_at) += durations[task % durations.size()];
  std::ranges::sort(free_at);
  return free_at;
}

TEST(Executors, GoIdleWhenThoseThatRunTaskByTaskDo) {
  std::mt19937 random(5);
  const auto below = [&](std::size_t bound) { return static_cast<Millis>(random() % bound); };
  for (int round = 0; round < 200; ++round) {
    std::vector<Millis> durations{1 + below(30)};
    if (round % 2 == 0) durations.push_back(1 + below(30));
    std::vector<Millis> starts{0};
    while (below(5) > 0) starts.push_back(starts.back() + below(200));
    const Millis count = 1 + below(300);

    TaskQueue tasks(durations, count);
    Executors executors;
    std::vector<Millis> idle;
    // Looks only when one starts, or steady_until() says so.
    std::size_t started = 0;
    for (Millis now = 0; now != kForever;) {
      executors.run_until(tasks, now);
      for (; started < starts.size() && starts[started] == now; ++started)
        executors.grant(static_cast<Slot>(started));
      executors.launch(tasks, now);
      idle.insert(idle.end(), executors.take_idle().size(), now);
      now = std::min(executors.steady_until(tasks, 0), started < starts.size() ? starts[started] : kForever);
    }
    EXPECT_EQ(idle, idle_times(starts, durations, static_cast<std::size_t>(count))) << "round " << round;
    EXPECT_EQ(executors.finished_tasks(), count);
  }
}

}  // namespace
}  // namespace capsched::sim
