// A fix names the keys that help: each test makes the change, and sees the cause go and the work start.
#include <gmock/gmock.h>

#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Fixes : public ::testing::Test {
 protected:
  std::string play(const std::string& command, const Keys& keys, std::vector<std::string> words = {}) {
    folder.write("conf/capacity-scheduler.xml", scheduler_xml(keys));
    folder.write("conf/yarn-site.xml", site_xml(site));
    words.insert(words.begin(),
                 {command, folder.path() + "/conf", "--cluster", folder.write("cluster.json", cluster)});
    return replace_all(run(words).out, "yarn.scheduler.capacity.", "~");
  }
  std::string check(const Keys& keys) { return play("check", keys); }

  /// Whether an application in root.a.x gets its AM and three tasks.
  bool runs(const Keys& keys, const std::string& more = "") {
    const std::string workload = folder.write("workload.json", R"({"apps": [{"name": "job", "user": "ann",
        "queue": "root.a.x", "requests": [{"count": 3, "resources": {"memory-mb": 2048, "vcores": 1)" +
                                                                   more + "}}]}]}");
    return ::testing::Value(play("simulate", keys, {"--workload", workload, "--format", "json"}),
                            ContainsRegex(R"("containers": ?4)"));
  }

  void add_gpus() {
    site = {{"yarn.resource-types", "yarn.io/gpu"}};
    cluster =
        R"({"nodes": [{"count": 4, "resources": {"memory-mb": "100Gi", "vcores": 25, "yarn.io/gpu": 3}}]})";
  }

  ScratchFolder folder;
  Keys site;
  std::string cluster = R"({"nodes": [{"count": 4, "resources": {"memory-mb": "100Gi", "vcores": 25}}]})";
};

const Keys kNested{{"root.queues", "a,b"},   {"root.a.capacity", "50"},   {"root.b.capacity", "50"},
                   {"root.a.queues", "x,y"}, {"root.a.x.capacity", "50"}, {"root.a.y.capacity", "50"}};
const Keys kUnguaranteed = with(kNested, {{"root.a.x.capacity", "0"}, {"root.a.y.capacity", "100"}});
const Keys::value_type kOpened{"root.a.x.maximum-applications", "10"};

TEST_F(Fixes, ALeafThatIsToBorrowNeedsAMaximum) {
  for (const char* maximum : {"0", "0.1"}) {
    const Keys keys = with(kUnguaranteed, {{"root.a.x.maximum-capacity", maximum}});
    EXPECT_THAT(check(keys), ContainsRegex("cannot borrow.*root.a.x.maximum-capacity is \"0.*"
                                           "raise ~root.a.x.maximum-capacity; then .*maximum-applications"));
    EXPECT_THAT(check(with(keys, {kOpened})), HasSubstr("MAXIMUM_BELOW_CONTAINER"));
    EXPECT_FALSE(runs(with(keys, {kOpened})));
    const Keys fixed = with(keys, {kOpened, {"root.a.x.maximum-capacity", "50"}});
    EXPECT_THAT(check(fixed), Not(HasSubstr("MAXIMUM_BELOW_CONTAINER")));
    EXPECT_TRUE(runs(fixed));
  }
  EXPECT_THAT(check(kUnguaranteed), Not(HasSubstr("maximum-capacity")));
  EXPECT_TRUE(runs(with(kUnguaranteed, {kOpened})));
}

TEST_F(Fixes, EveryMaximumInTheWayIsNamed) {
  const Keys above = with(kNested, {{"root.a.maximum-capacity", "0"}});
  EXPECT_THAT(check(above),
              ContainsRegex("root.a.x accepts applications.*fix: raise ~root.a.maximum-capacity\\."));
  const Keys both = with(above, {{"root.a.x.maximum-capacity", "0"}});
  EXPECT_THAT(check(both), HasSubstr("raise ~root.a.x.maximum-capacity and raise ~root.a.maximum-capacity"));
  EXPECT_FALSE(runs(with(both, {{"root.a.maximum-capacity", "60"}})));
  EXPECT_TRUE(runs(with(both, {{"root.a.maximum-capacity", "60"}, {"root.a.x.maximum-capacity", "60"}})));
}

TEST_F(Fixes, AnAbsoluteMaximumThatNamesNoGpusHasNone) {
  add_gpus();
  const std::string gpu = R"(, "yarn.io/gpu": 1)";
  const Keys keys{kDominant,
                  {"root.queues", "a,b"},
                  {"root.a.capacity", "[memory=204800,vcores=50]"},
                  {"root.a.maximum-capacity", "[memory=307200,vcores=75]"},
                  {"root.b.capacity", "[memory=204800,vcores=50]"},
                  {"root.a.queues", "x"},
                  {"root.a.x.capacity", "[memory=204800,vcores=50]"}};
  const std::string said = check(keys);
  EXPECT_THAT(said, HasSubstr("requests for yarn.io/gpu in root.a.x wait for ever"));
  EXPECT_THAT(said,
              ContainsRegex("leaves 12 yarn.io/gpu; root.a.maximum-capacity names no yarn.io/gpu, so that "
                            "maximum is 0.*also add yarn.io/gpu to ~root.a.maximum-capacity"));
  const std::string all = "[memory=204800,vcores=50,yarn.io/gpu=12]";
  const Keys guaranteed = with(keys, {{"root.a.capacity", all}, {"root.a.x.capacity", all}});
  EXPECT_THAT(check(guaranteed), HasSubstr("add yarn.io/gpu to ~root.a.maximum-capacity"));
  EXPECT_FALSE(runs(guaranteed, gpu));
  const Keys fixed =
      with(guaranteed, {{"root.a.maximum-capacity", "[memory=307200,vcores=75,yarn.io/gpu=12]"}});
  EXPECT_THAT(check(fixed), Not(HasSubstr("yarn.io/gpu")));
  EXPECT_TRUE(runs(fixed, gpu));
}

TEST_F(Fixes, ACapacityAboveAnInheritedMaximumNamesTheAncestorsKey) {
  const Keys keys = with(kNested, {{"root.a.maximum-capacity", "50"},
                                   {"root.a.x.maximum-capacity", "[memory=307200,vcores=10]"},
                                   kVectorMode});
  EXPECT_THAT(check(keys), HasSubstr("or raise ~root.a.maximum-capacity"));
  EXPECT_THAT(check(with(keys, {{"root.a.maximum-capacity", "80"}})), Not(HasSubstr("EXCEEDS_PARENT")));
}

TEST_F(Fixes, EachListThatBarsALabelIsNamed) {
  const Keys keys = with(kNested, {{"root.a.accessible-node-labels", " "},
                                   {"root.a.x.accessible-node-labels", " "},
                                   {"root.a.accessible-node-labels.gpu.capacity", "100"},
                                   {"root.a.x.accessible-node-labels.gpu.capacity", "100"}});
  EXPECT_THAT(check(keys),
              HasSubstr("add gpu to ~root.a.accessible-node-labels and ~root.a.x.accessible-node-labels"));
  EXPECT_THAT(check(with(keys, {{"root.a.accessible-node-labels", "gpu"},
                                {"root.a.x.accessible-node-labels", "gpu"}})),
              Not(HasSubstr("LABEL_NOT_ACCESSIBLE")));
}

TEST_F(Fixes, ShowSaysThatBorrowingIgnoresTheMaximumOfANonExclusiveLabel) {
  const Keys keys = with(kNested, {{"root.b.accessible-node-labels.spot.capacity", "25"},
                                   {"root.b.accessible-node-labels.spot.maximum-capacity", "25"},
                                   {"root.a.accessible-node-labels.spot.capacity", "75"},
                                   {"root.a.x.accessible-node-labels.spot.capacity", "100"}});
  const std::string nodes = R"(}], "nodes": [{"resources": {"memory-mb": "64Gi", "vcores": 8}},
      {"label": "spot", "resources": {"memory-mb": "128Gi", "vcores": 8}}]})";
  cluster = R"({"labels": [{"name": "spot", "exclusive": false)" + nodes;
  const std::string shown = play("show", keys, {"--queue", "b"});
  EXPECT_THAT(shown, HasSubstr("Borrowing ignores MAXIMUM"));
  EXPECT_THAT(shown, HasSubstr("by borrowing: up to 128 GiB"));
  EXPECT_THAT(play("show", keys, {"--format", "json"}),
              ContainsRegex("BORROWING_IGNORES_MAXIMUM.*maximum of root.b on label spot, 32 GiB"));
  cluster = R"({"labels": [{"name": "spot", "exclusive": true)" + nodes;
  EXPECT_THAT(to_lower(play("show", keys, {"--queue", "b", "--notes"})), Not(HasSubstr("borrowing")));
}

}  // namespace
}  // namespace capsched::test
