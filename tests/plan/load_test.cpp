#include "capsched/load.hpp"

#include <gmock/gmock.h>

#include "tests/support/scratch_folder.hpp"
#include "tests/support/xml.hpp"

namespace capsched {
namespace {

using ::testing::Contains;
using ::testing::Field;
using ::testing::Not;

const test::Keys kHalves{{"root.queues", "a,b"}, {"root.a.capacity", "50"}, {"root.b.capacity", "50"}};

CapacityPlan loaded(const test::Keys& keys, const LoadOptions& options = {}) {
  return *load_files({{"capacity-scheduler.xml", test::scheduler_xml(keys)}}, options);
}

auto has_code(const std::string& code) { return Contains(Field(&Diagnostic::code, code)); }

TEST(Load, ReadsAFolderWithItsSiteFiles) {
  const test::ScratchFolder folder;
  folder.write("capacity-scheduler.xml", test::scheduler_xml(kHalves));
  folder.write("yarn-site.xml", test::site_xml({{"yarn.scheduler.minimum-allocation-mb", "512"}}));
  const CapacityPlan plan = *load_folder(folder.path());
  EXPECT_EQ(plan.queues().at(2).path, "root.b");
  EXPECT_EQ(plan.minimum_allocation()[kMemory], 512);
}

TEST(Load, FilesInMemoryIncludeEachOtherAndNothingOnDisk) {
  const auto including = [](const std::string& file) {
    return R"(<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href=")" + file +
           R"("/></configuration>)";
  };
  const std::string queues = test::scheduler_xml(kHalves);
  EXPECT_TRUE(load_files({{"capacity-scheduler.xml", including("q.xml")}, {"q.xml", queues}})->accepted());
  const test::ScratchFolder folder;
  EXPECT_FALSE(
      load_files({{"capacity-scheduler.xml", including(folder.write("q.xml", queues))}})->accepted());
}

TEST(Load, TakesTheEnvironmentThatItIsGiven) {
  const test::Keys keys = test::with(kHalves, {{"root.a.capacity", "${env.SHARE}"}});
  EXPECT_FALSE(loaded(keys).accepted());
  EXPECT_TRUE(loaded(keys, {.environment = {{"SHARE", "50"}}}).accepted());
}

TEST(Load, FailsForWhatCannotBeRead) {
  EXPECT_EQ(load_folder(test::ScratchFolder().path()).error().code, "CANNOT_OPEN");
  EXPECT_EQ(load_files({}).error().code, "CANNOT_OPEN");
  EXPECT_EQ(load_files({{"capacity-scheduler.xml", ""}}, {.release = "three"}).error().code, "BAD_INPUT");
}

TEST(Load, FilesThatHadoopRefusesGiveARejectedPlan) {
  const CapacityPlan broken = *load_files({{"capacity-scheduler.xml", "<configuration>\n<property>"}});
  EXPECT_FALSE(broken.accepted());
  EXPECT_EQ(broken.check()->at(0).where.file, "capacity-scheduler.xml");
  EXPECT_TRUE(broken.queues().empty());
}

TEST(PlanCheck, LintsARejectedPlanToo) {
  const CapacityPlan plan =
      loaded({{"root.queues", "a,b"}, {"root.a.capacity", "50"}, {"root.b.capacty", "50"}});
  const Diagnostics found = *plan.check();
  EXPECT_EQ(found.at(0).severity, Severity::kError);
  EXPECT_THAT(found, has_code("UNKNOWN_KEY"));
}

TEST(PlanCheck, SaysMoreWithACluster) {
  const ClusterSpec cluster{.nodes = {{.name = "up", .capacity = {65536, 64}},
                                      {.name = "down", .capacity = {65536, 64}, .state = NodeState::kLost}}};
  EXPECT_THAT(*loaded(kHalves).check(), Not(has_code("NODES_LEFT_OUT")));
  EXPECT_THAT(*loaded(kHalves).check(cluster), has_code("NODES_LEFT_OUT"));
}

TEST(PlanCheck, RefusesAnInvalidCluster) {
  for (const ClusterSpec& cluster :
       {ClusterSpec{.labels = {{"gpu"}}}, ClusterSpec{.labels = {{""}, {""}}},
        ClusterSpec{.nodes = {{.label = LabelId{1}}}}, ClusterSpec{.nodes = {{.capacity = {-1, 1}}}},
        ClusterSpec{.nodes = {{.capacity = {1, 1, 1}}}},
        ClusterSpec{.nodes = {{.capacity = {kUnlimited}}, {.capacity = {1}}}}}) {
    EXPECT_EQ(loaded(kHalves).check(cluster).error().code, "BAD_INPUT");
  }
}

}  // namespace
}  // namespace capsched
