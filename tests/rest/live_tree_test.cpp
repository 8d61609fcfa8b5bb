// The recorded cluster has 16 GiB. root.a has 25% of that, up to 50%, and holds 5 GiB. root.b has 75%.
#include "rest/live_tree.hpp"

#include <gmock/gmock.h>

#include "config/formats/forms.hpp"
#include "rest/running_work.hpp"
#include "tests/input_errors.hpp"
#include "tests/rest/fake_cluster.hpp"
#include "tests/support/trees.hpp"

namespace capsched::rest {
namespace {

using test::summaries;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class LiveTree : public testing::Test {
 protected:
  LiveTree() {
    cluster.serve("/ws/v1/cluster/scheduler", recorded("scheduler.json"));
    cluster.serve("/conf", R"({"properties": [{"key": "yarn.acl.enable", "value": "true"}]})");
  }

  std::shared_ptr<const Configuration> settings(const Configuration* base = nullptr) {
    Manager manager = cluster.connect();
    return live_settings(manager, HadoopVersion::k35, {.base = base}, {});
  }

  /// The running file, with these key=value lines laid over it.
  static std::shared_ptr<const Configuration> running_file(const std::string& lines = "") {
    const auto file = parse_configuration(recorded("capacity-scheduler.xml"), "running.xml");
    return lines.empty() ? file : formats::read_configuration(lines, "change", file.get());
  }

  static std::string value_in(const Configuration& files, const std::string& key) {
    const Property* found = files.properties.find("yarn.scheduler.capacity." + key);
    return found != nullptr ? found->value : "unset";
  }

  FakeCluster cluster;
};

TEST_F(LiveTree, RebuildsSettingsThatGiveHadoopsFigures) {
  Manager manager = cluster.connect();
  StartUp started = live_start_up(manager, settings(), HadoopVersion::k35);
  EXPECT_THAT(summaries(started.diagnostics, Severity::kWarning), ElementsAre("LIVE_KEYS_UNKNOWN"));
  const test::Resolved live(std::move(started), {{"", {16384, 16}}});
  EXPECT_THAT(live.min("root.a"), ElementsAre(4096, 4));
  EXPECT_THAT(live.max("root.a"), ElementsAre(8192, 8));
  EXPECT_EQ(live.tree[live.id("root.old")].state, QueueState::kStopped);
}

TEST_F(LiveTree, ABaseSuppliesWhatIsNotReportedAndYieldsToWhatIs) {
  EXPECT_EQ(value_in(*settings(), "queue-mappings"), "unset");
  const auto base = running_file("yarn.scheduler.capacity.root.a.maximum-capacity=90");
  const auto files = settings(base.get());
  EXPECT_EQ(value_in(*files, "queue-mappings"), "u:bob:root.b");
  EXPECT_EQ(value_in(*files, "root.a.maximum-capacity"), "50");
  EXPECT_THAT(summaries(files->diagnostics, Severity::kWarning), IsEmpty());
}

TEST_F(LiveTree, ARefusedConfLeavesTheSiteUnknown) {
  cluster.serve("/conf", "", 403);
  EXPECT_THAT(summaries(settings()->diagnostics, Severity::kWarning),
              ElementsAre("LIVE_KEYS_UNKNOWN", "LIVE_SITE_UNKNOWN"));
}

TEST_F(LiveTree, AMutableStoreIsTakenAsItIsAndCheckedAgainstTheFigures) {
  cluster.serve("/ws/v1/cluster/scheduler-conf", R"({"property": [
      {"name": "yarn.scheduler.capacity.root.queues", "value": "a,b,old"},
      {"name": "yarn.scheduler.capacity.root.a.capacity", "value": "50"},
      {"name": "yarn.scheduler.capacity.root.b.capacity", "value": "50"}]})");
  const auto files = settings();
  EXPECT_EQ(value_in(*files, "root.a.capacity"), "50");
  Manager manager = cluster.connect();
  EXPECT_THAT(summaries(live_start_up(manager, files, HadoopVersion::k35).diagnostics, Severity::kWarning),
              ElementsAre("LIVE_FIGURES_DIFFER root.a"));
}

TEST_F(LiveTree, RefusesAReportWithoutARoot) {
  cluster.serve("/ws/v1/cluster/scheduler",
                R"({"scheduler": {"schedulerInfo": {"type": "capacityScheduler", "queueName": "a"}}})");
  EXPECT_THAT(input_error_of([&] { settings(); }), HasSubstr("is not the queue root"));
}

TEST_F(LiveTree, WarnsOfAMaximumBelowWhatAQueueHolds) {
  Manager manager = cluster.connect();
  const auto warnings_at = [&](const std::string& percent) {
    const auto files = running_file("yarn.scheduler.capacity.root.a.maximum-capacity=" + percent);
    const test::Resolved after(start_up(files, HadoopVersion::k35), {{"", {16384, 16}}});
    return summaries(usage_over_maximums(live_queues(manager.scheduler()), after.tree, after.resolution),
                     Severity::kWarning);
  };
  EXPECT_THAT(warnings_at("31.25"), IsEmpty());
  EXPECT_THAT(warnings_at("25"), ElementsAre("OVER_NEW_MAXIMUM root.a"));
}

TEST_F(LiveTree, WarnsOfARemovedQueueOnlyIfItHasApplications) {
  Manager manager = cluster.connect();
  const QueueTree before = start_up(running_file(), HadoopVersion::k35).tree;
  const QueueTree after = test::start({{"root.queues", "b"}, {"root.b.capacity", "100"}}).tree;
  EXPECT_THAT(
      summaries(applications_in_the_way(live_queues(manager.scheduler()), before, after), Severity::kWarning),
      ElementsAre("APPLICATIONS_RUNNING root.a"));
}

}  // namespace
}  // namespace capsched::rest
