#include <gmock/gmock.h>

#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

/// Twice what one node of 8 GiB holds, for a second each.
constexpr std::string_view kTwoWaves = R"({"apps": [{"master": null,
    "requests": [{"count": 16, "resources": {}, "duration_ms": 1000}]}]})";

class SimulateCommand : public testing::Test {
 protected:
  [[nodiscard]] std::string conf(const std::string& name, const Keys& own) const {
    const Keys keys{{"yarn.scheduler.capacity.root.queues", "default"},
                    {"yarn.scheduler.capacity.root.default.capacity", "100"}};
    return folder.write(name, site_xml(with(keys, own)));
  }

  [[nodiscard]] Outcome simulate(std::vector<std::string> more, std::string_view workload = kTwoWaves) const {
    more.insert(more.begin(), {"simulate", conf("plain.xml", {}), "--nodes", "1x8Gi/8", "--workload", "-"});
    return run(more, workload);
  }

  ScratchFolder folder;
};

TEST_F(SimulateCommand, ComparesTwoConfigurations) {
  const std::string off = conf("off.xml", {{"capsched.root.default.capability", "[vcores=0]"}});
  const Outcome text = simulate({"--compare", off});
  EXPECT_THAT(text.out, ContainsRegex("applications finished +1 +0\napplications that still wait +0 +1\n"));
  EXPECT_THAT(text.out, ContainsRegex("starved queues +none +root.default"));
  EXPECT_THAT(simulate({"--compare", off, "--format", "json"}).out,
              HasSubstr(R"("starved":["root.default"])"));
  const std::string bad = conf("bad.xml", {{"yarn.scheduler.capacity.root.default.capacity", "50"}});
  EXPECT_EQ(simulate({"--compare", bad}).status, 1);
}

/// The user limit lets five of its containers run at once, so the last of ten waits for 90 minutes.
constexpr std::string_view kLateJob =
    R"({"start": "2030-01-07T01:00:00", "apps": [{"name": "nightly", "master": null,
    "requests": [{"count": 10, "resources": {}, "duration_ms": 5400000}]}]})";

TEST_F(SimulateCommand, SaysWhyAnApplicationWasLate) {
  const std::string file =
      conf("half.xml", {{"yarn.scheduler.capacity.root.default.user-limit-factor", "0.5"}});
  const auto text = [&](std::vector<std::string> more) {
    more.insert(more.begin(), {"simulate", file, "--nodes", "1x8Gi/8", "--workload", "-"});
    return run(more, kLateJob).out;
  };
  EXPECT_THAT(text({}),
              testing::StartsWith("Scheduler: stock (Hadoop 3.5's own), because the site does not run"));
  EXPECT_THAT(
      text({}),
      HasSubstr("nightly waited 1 h 30 min on root.default's user limit (user-limit-factor = 0.5).\n"));
  EXPECT_THAT(text({"--app", "nightly"}), ContainsRegex("\n04:00:0.  finished, 3 h after its submission\n"));
  EXPECT_THAT(text({"--compare", conf("plain.xml", {})}),
              ContainsRegex("\nuser limits +1 h 30 min +0 s +-100%"));
  EXPECT_THAT(text({"--scheduler", "both"}),
              ContainsRegex("STOCK +CAPSCHED +MOST OF IT\nuser limits +1 h 30 min +1 h 30 min"));
  EXPECT_THAT(simulate({"--app", "nigthly"}, kLateJob).err, HasSubstr(R"(did you mean "nightly"?)"));
}

TEST_F(SimulateCommand, LeadsWithWhatWouldWaitForEver) {
  const Outcome outcome =
      simulate({}, R"({"apps": [{"name": "big", "requests": [{"count": 9, "resources": {}}]}]})");
  EXPECT_THAT(outcome.out,
              ContainsRegex("^Scheduler: [^\n]*\n\nbig is [a-z ]*:\n  request 1 lacks 2 containers"));
}

TEST_F(SimulateCommand, FitsTwoScreensForAThousandApplications) {
  std::string apps;
  for (int app = 0; app < 1000; ++app) {
    apps += R"({"user": "u)" + std::to_string(app % 50) +
            R"(", "requests": [{"resources": {}, "duration_ms": 9000}]},)";
  }
  apps.back() = ']';
  const Outcome outcome = simulate({}, R"({"apps": [)" + apps + "}");
  EXPECT_THAT(outcome.out, HasSubstr("1,000 finished"));
  EXPECT_LE(std::ranges::count(outcome.out, '\n'), 48);
}

TEST_F(SimulateCommand, WritesATimelineOfChanges) {
  const std::string csv = folder.path() + "/usage.csv";
  // The AM heartbeats at 383 ms past each second, and the node at 860.
  ASSERT_EQ(simulate({"--scheduler", "capsched", "--timeline", csv}).status, 0);
  EXPECT_EQ(local_files()->read(csv), R"(time_ms,queue,label,"memory-mb","vcores"
383,"root","",8192,8
383,"root.default","",8192,8
4383,"root","",0,0
4383,"root.default","",0,0
)");
  ASSERT_EQ(simulate({"--timeline", csv + ".jsonl"}).status, 0);
  EXPECT_THAT(local_files()->read(csv + ".jsonl"),
              HasSubstr("\n{\"time_ms\":4383,\"queue\":\"root\",\"label\":\"\","
                        "\"used\":{\"memory-mb\":0,\"vcores\":0}}\n"));
  EXPECT_EQ(simulate({"--timeline", folder.path() + "/missing/usage.csv"}).status, 2);
}

TEST_F(SimulateCommand, ATimelinesTextIsNoFormula) {
  const std::string cluster = folder.write(
      "cluster.json",
      R"({"nodes": [{"name": "g", "label": "-1", "resources": {"memory-mb": 8192, "vcores": 8}}]})");
  const std::string csv = folder.path() + "/usage.csv";
  const Outcome outcome = simulate({"--cluster", cluster, "--timeline", csv},
                                   R"({"apps": [{"requests": [{"resources": {}, "running_on": ["g"]}]}]})");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(local_files()->read(csv), HasSubstr(R"(0,"root","'-1",1024,1)"));
}

TEST_F(SimulateCommand, ReplaysTheResourceManagersList) {
  const Outcome outcome = simulate({"--format", "json"}, R"({"apps": {"app": [
      {"id": "late", "user": "u", "queue": "default", "startedTime": 1700000020000, "elapsedTime": 0,
       "memorySeconds": 0, "vcoreSeconds": 0, "state": "FAILED"},
      {"id": "early", "user": "u", "queue": "default", "startedTime": 1700000000000, "elapsedTime": 10000,
       "memorySeconds": 72000, "vcoreSeconds": 40}]}})");
  EXPECT_THAT(outcome.out, HasSubstr(R"("peak":{"memory-mb":7168,"vcores":4})"));
  EXPECT_THAT(outcome.out, HasSubstr(R"("started_ms":21493,"finished_ms":21494)"));
  EXPECT_THAT(outcome.out, HasSubstr("NOT_SIMULATED"));
  EXPECT_THAT(simulate({}, R"({"apps": {"app": [{"id": "a"}]}})").err, HasSubstr("user"));
  EXPECT_THAT(simulate({}, R"({"apps": {"name": "a"}})").err, HasSubstr("apps must be a list"));
  EXPECT_THAT(simulate({}, "<apps><app/></apps>").err, HasSubstr("Accept: application/json"));
}

TEST_F(SimulateCommand, AReplayedApplicationRunsWhereAndAsLongAsItDid) {
  const std::string file =
      folder.write("made.xml", scheduler_xml({{"root.queues", "users"},
                                              {"root.users.capacity", "100"},
                                              {"root.users.auto-create-child-queue.enabled", "true"},
                                              {"root.users.leaf-queue-template.capacity", "50"},
                                              {"queue-mappings", "u:%user:root.users.%user"}}));
  const auto replayed = [&](const std::string& apps) {
    return run({"simulate", file, "--nodes", "4x16Gi/16", "--format", "json", "--workload",
                folder.write("apps.json", R"({"apps": )" + apps + "}")});
  };
  const auto in_queue = [&](const std::string& queue) {
    return replayed(
               R"({"app": {"id": "a", "user": "ann", "startedTime": 5000, "launchTime": 65000, "elapsedTime": 70000,
                        "memorySeconds": 20480, "vcoreSeconds": 20, "queue": ")" +
               queue + "\"}}")
        .out;
  };
  EXPECT_THAT(in_queue("ann"), HasSubstr(R"("queue":"root.users.ann")"));
  EXPECT_THAT(in_queue("ann"), HasSubstr(R"("started_ms":1030,"finished_ms":11030)"));
  EXPECT_THAT(in_queue("root.users.etl"), HasSubstr(R"("queue":"root.users.etl")"));
  EXPECT_THAT(in_queue("gone"), HasSubstr("UNKNOWN_QUEUE"));
  EXPECT_THAT(replayed("null").out, HasSubstr(R"("apps":[])"));
  EXPECT_THAT(replayed("{}").out, HasSubstr(R"("apps":[])"));
}

TEST_F(SimulateCommand, SaturatesEachLeafAloneAndAllTogether) {
  const std::string file = folder.write("two.xml", scheduler_xml({{"root.queues", "a,b"},
                                                                  {"root.a.capacity", "25"},
                                                                  {"root.a.maximum-capacity", "50"},
                                                                  {"root.b.capacity", "75"},
                                                                  {"queue-mappings", "u:%user:b"}}));
  EXPECT_THAT(run({"simulate", file, "--nodes", "4x16Gi/16", "--saturate"}).out,
              ContainsRegex("root.a +32 GiB, 32 vcores +17 GiB, 17 vcores +16 GiB, 16 vcores +16 GiB"));
  EXPECT_THAT(run({"simulate", file, "--nodes", "4x16Gi/16", "--saturate", "--format", "json"}).out,
              HasSubstr(R"("path":"root.b","label":"","alone":{"memory-mb":65536,"vcores":64})"));
  EXPECT_EQ(simulate({"--saturate"}).status, 2);
  EXPECT_EQ(run({"simulate", file, "--nodes", "4x16Gi/16"}).status, 2);
}

TEST_F(SimulateCommand, ShowPrintsTheOwnKeys) {
  const std::string file = conf("own.xml", {{"capsched.root.default.capability", "[vcores=8]"},
                                            {"capsched.topology.tier-names", "rack,spine"}});
  const Outcome text = run({"show", file});
  EXPECT_THAT(text.out, HasSubstr("The capability of root.default is 8 vcores."));
  EXPECT_THAT(text.out, HasSubstr("1 is rack and 2 is spine"));
  const Outcome json = run({"show", file, "--nodes", "2x8Gi/8", "--format", "json"});
  EXPECT_EQ(json.status, 0);
  EXPECT_THAT(json.out, HasSubstr(R"("capability":{"vcores":8})"));
  EXPECT_THAT(json.out, HasSubstr(R"("tierNames":["rack","spine"])"));
  EXPECT_THAT(json.out, HasSubstr("CAPABILITY_BELOW_GUARANTEE"));
}

}  // namespace
}  // namespace capsched::test
