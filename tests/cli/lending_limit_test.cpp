#include <gmock/gmock.h>

#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test::lending {
namespace {

using testing::HasSubstr;
using testing::Not;

class LendingLimitCommands : public testing::Test {
 protected:
  [[nodiscard]] std::string conf(const Keys& own, const std::string& name = "own.xml") const {
    const Keys keys{{"yarn.scheduler.capacity.root.queues", "a,default"},
                    {"yarn.scheduler.capacity.root.a.capacity", "50"},
                    {"yarn.scheduler.capacity.root.default.capacity", "50"},
                    {"yarn.scheduler.capacity.resource-calculator",
                     "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"}};
    return folder.write(name, site_xml(with(keys, own)));
  }

  ScratchFolder folder;
  const Keys both{{"capsched.root.a.lending-limit", "12.5"},
                  {"capsched.root.default.lending-limit", "[vcores=3]"}};
};

TEST_F(LendingLimitCommands, ShowGivesTheLimitAndWithAClusterWhatIsKept) {
  const std::string file = conf(both);
  EXPECT_THAT(run({"show", file}).out, HasSubstr("The lending limit of root.a is 12.5% of its guarantee."));
  EXPECT_THAT(run({"show", file, "--nodes", "2x8Gi/8"}).out,
              HasSubstr("12.5% of its guarantee, so it keeps 7 GiB, 7 vcores."));
  EXPECT_THAT(run({"show", file, "--format", "json"}).out, HasSubstr(R"("lendingLimit":{"percent":12.5}})"));
  const std::string json = run({"show", file, "--nodes", "2x8Gi/8", "--format", "json"}).out;
  EXPECT_THAT(json, HasSubstr(R"("lendingLimit":{"percent":12.5},"unlent":{"memory-mb":7168,"vcores":7})"));
  EXPECT_THAT(json,
              HasSubstr(R"("lendingLimit":{"amount":{"vcores":3}},"unlent":{"memory-mb":0,"vcores":5})"));
  EXPECT_THAT(json, Not(HasSubstr("_KEY")));
  EXPECT_THAT(json, Not(HasSubstr("BAD_LENDING_LIMIT")));
}

TEST_F(LendingLimitCommands, CheckNamesTheRightPrefixAndABadValue) {
  const Outcome prefixed = run({"check", conf({{"yarn.scheduler.capacity.root.a.lending-limit", "0"}})});
  EXPECT_EQ(prefixed.status, 0);
  EXPECT_THAT(prefixed.out, HasSubstr("fix: write capsched.root.a.lending-limit"));
  const Outcome bad = run({"check", conf({{"capsched.root.a.lending-limit", "120"}})});
  EXPECT_EQ(bad.status, 0);
  EXPECT_THAT(bad.out, HasSubstr("BAD_LENDING_LIMIT"));
}

TEST_F(LendingLimitCommands, SetWritesItDiffShowsItAndExportKeepsIt) {
  const std::string file = conf({});
  ASSERT_EQ(run({"set", file, "capsched.root.a.lending-limit=25%"}).status, 0);
  EXPECT_THAT(run({"diff", conf({}, "old.xml"), file}).out,
              testing::ContainsRegex("capsched.root.a.lending-limit +unset +25%"));
  EXPECT_THAT(run({"export", file}).out,
              testing::AllOf(HasSubstr("capsched.root.a.lending-limit"), HasSubstr("<value>25%</value>")));
}

}  // namespace
}  // namespace capsched::test::lending
