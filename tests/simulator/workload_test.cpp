#include <gmock/gmock.h>

#include "simulator/clock_time.hpp"
#include "tests/input_errors.hpp"
#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::HasSubstr;

std::string workload_error(const std::string& apps, const std::string& events = "") {
  return input_error_of([&] {
    return Scenario{{{"capsched.topology.tier-names", "rack,spine"}}}.play(apps, events);
  });
}

std::string request_error(const std::string& fields) {
  return workload_error("{\"requests\": [\n{\"resources\": {}, " + fields + "}]}");
}

TEST(Workload, NamesThePlaceAndTheCause) {
  EXPECT_EQ(request_error(R"("duration": 5)").substr(0, 76),
            "workload.json:2: BAD_INPUT: apps[0].requests[0].duration is an unknown field");
  EXPECT_THAT(request_error(R"("count": null)"), HasSubstr("must be a number, not null"));
  EXPECT_THAT(workload_error("{\"queue\": \"" + std::string(3000, 'q') + "\"}"), HasSubstr("LIMIT_EXCEEDED"));
  EXPECT_THAT(request_error(R"("count": -1)"), HasSubstr("negative"));
  EXPECT_THAT(request_error(R"("count": 2147483648)"), HasSubstr("overflows"));
  EXPECT_THAT(request_error(R"("after_ms": 9223372036854775807)"), HasSubstr("overflows"));
  EXPECT_THAT(request_error(R"("running_on": ["a7"])"), HasSubstr("\"a7\", which the cluster does not have"));
  EXPECT_THAT(request_error(R"("running_on": ["/a"])"), HasSubstr("not a domain"));
  EXPECT_THAT(request_error(R"("running_on": ["a0", "a1"])"), HasSubstr("count is 1"));
  EXPECT_THAT(workload_error("", R"({"at_ms": 1, "node": "/c", "state": "LOST"})"),
              HasSubstr("does not have"));
}

TEST(Workload, ChecksStagesAndTasks) {
  EXPECT_THAT(request_error(R"("after": [0])"), HasSubstr("after[0] is 0, which is no earlier request"));
  EXPECT_THAT(request_error(R"("after": [-1])"), HasSubstr("negative"));
  EXPECT_THAT(request_error(R"("after": 0)"), HasSubstr("must be a list"));
  EXPECT_THAT(request_error(R"("tasks": 5)"), HasSubstr("needs the time that a task takes"));
  EXPECT_THAT(request_error(R"("tasks": 5, "count": 0, "duration_ms": 1)"), HasSubstr("count is 0"));
  EXPECT_THAT(request_error(R"("duration_ms": [])"), HasSubstr("is empty"));
  EXPECT_THAT(request_error(R"("duration_ms": [1, -1])"), HasSubstr("duration_ms[1]"));
}

Workload read_text(const std::string& text) {
  return read_workload(JsonDocument(text, "workload.json"), Scenario().tree().settings, Cluster());
}

TEST(Workload, KeepsWhatALogSaysOfAnApplication) {
  const Workload workload =
      read_text(R"({"apps": [{}, {"type": "SPARK", "id": "application_1_0001", "placed": true}]})");
  EXPECT_EQ(workload.apps[0].type, "YARN");
  EXPECT_EQ(workload.apps[1].type, "SPARK");
  EXPECT_EQ(workload.apps[1].id, "application_1_0001");
  EXPECT_TRUE(workload.apps[1].placed);
  EXPECT_EQ(workload.start, std::nullopt);
}

TEST(Workload, StartsAtALocalTime) {
  const auto starting = [](const std::string& time) {
    return read_text(R"({"apps": [], "start": ")" + time + "\"}");
  };
  EXPECT_EQ(starting("2030-01-01T00:00:00").start, 1'893'456'000'000);
  EXPECT_EQ(starting("1970-01-01T00:00:01.25").start, 1'250);
  for (const char* time : {"2030-01-01 00:00:00", "2030-01-01T00:00", "2030-01-01"})
    EXPECT_EQ(starting(time).start, 1'893'456'000'000) << time;
  EXPECT_EQ(format_clock_time(1'893'456'000'050), "2030-01-01T00:00:00.050");
  for (const char* time :
       {"", "2030-01", "09:30", "07/01/2030", "2030-02-30T00:00:00", "2030-01-07T24:00:00",
        "2030-01-07T00:00:00Z", "2030-01-07T00:00:00.", "2030-01-07T00:00:00.5+01:00", "1969-12-31T23:59:59"})
    EXPECT_THAT(input_error_of([&] { return starting(time); }), HasSubstr("no date and time")) << time;
}

TEST(Workload, ChecksGangs) {
  EXPECT_THAT(request_error(R"("gang": {"min": 2})"), HasSubstr("count is 1"));
  EXPECT_THAT(request_error(R"("gang": {"mode": "hard"})"), HasSubstr("needs a tier"));
  EXPECT_THAT(request_error(R"("gang": {"subgroup": {"size": 0, "tier": 1}})"), HasSubstr("the least is 1"));
  EXPECT_THAT(request_error(R"("gang": {"subgroup": {"size": 1}})"), HasSubstr("tier"));
  EXPECT_THAT(request_error(R"("gang": {"mode": "firm"})"), HasSubstr("no mode"));
  EXPECT_THAT(request_error(R"("gang": {"mode": "hard", "tier": 0})"), HasSubstr("the least is 1"));
  EXPECT_THAT(request_error(R"("gang": {"mode": "hard", "tier": "spin"})"),
              HasSubstr("did you mean \"spine\""));
}

TEST(Workload, ChecksPreferences) {
  EXPECT_THAT(request_error(R"("prefer": ["/c"])"), HasSubstr("does not have"));
  EXPECT_THAT(request_error(R"("prefer": ["a0"], "gang": {})"), HasSubstr("is for a gang"));
  EXPECT_THAT(request_error(R"("relax_locality": false)"), HasSubstr("no node would do"));
  EXPECT_EQ(request_error(R"("prefer": [], "relax_locality": true)"), "no error");
}

TEST(Workload, ABlacklistDoesNotBindTheAm) {
  for (const SchedulerKind scheduler : kBothSchedulers) {
    const Outcome outcome = Scenario{}.under(scheduler).play(
        R"({"blacklist": ["/a", "/b"], "requests": [{"count": 20, "resources": {}}]})");
    EXPECT_EQ(outcome.apps[0].containers, 1);
    EXPECT_EQ(codes_of(outcome.apps[0]), Codes{"BLACKLISTED"});
  }
}

TEST(Workload, ABlacklistNamesNodesAndDomains) {
  const Outcome outcome = Scenario().play(
      R"({"master": null, "blacklist": ["/a", "b0"], "requests": [{"count": 20, "resources": {}}]})");
  EXPECT_EQ(outcome.apps[0].containers, 16);
  EXPECT_EQ(codes_of(outcome.apps[0]), Codes{"BLACKLISTED"});
  EXPECT_THAT(workload_error(R"({"blacklist": ["a7"]})"), HasSubstr("does not have"));
}

TEST(Workload, RefusesRunsThatWouldNotEnd) {
  EXPECT_THAT(request_error(R"("count": 1e9, "duration_ms": 0)"), HasSubstr("--until"));
  EXPECT_THAT(request_error(R"("tasks": 1e9, "duration_ms": [0, 1])"), HasSubstr("tasks of unequal length"));
  EXPECT_THAT(request_error(R"("count": 1e9, "duration_ms": 1)"), HasSubstr("--until"));
}

}  // namespace
}  // namespace capsched::sim
