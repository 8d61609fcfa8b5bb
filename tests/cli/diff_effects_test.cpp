// What diff says of new queues, split leaves, the site's settings and losses at the limit.
#include <gmock/gmock.h>

#include <random>

#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

const Keys kClosedPair{{"root.queues", "a,b"},
                       {"root.acl_submit_applications", " "},
                       {"root.acl_administer_queue", "boss"},
                       {"root.a.capacity", "40"},
                       {"root.b.capacity", "60"}};
const Keys::value_type kAclsOn{"yarn.acl.enable", "true"};
const Keys::value_type kMonitorOn{"yarn.resourcemanager.scheduler.monitor.enable", "true"};

class DiffEffects : public ::testing::Test {
 protected:
  Outcome diff(const Keys& before, const Keys& after,
               std::vector<std::string> words = {"--nodes", "10x100Gi/10"}) {
    folder.write("old/capacity-scheduler.xml", scheduler_xml(before));
    folder.write("new/capacity-scheduler.xml", scheduler_xml(after));
    folder.write("old/yarn-site.xml", site_xml(old_site));
    folder.write("new/yarn-site.xml", site_xml(new_site));
    words.insert(words.begin(), {"diff", folder.path() + "/old", folder.path() + "/new", "--all"});
    return run(words);
  }

  ScratchFolder folder;
  Keys old_site{kAclsOn};
  Keys new_site{kAclsOn};
};

TEST_F(DiffEffects, GivesANewLeafsListsAndLimitsWhereverTheyComeFrom) {
  const Keys before = with(kClosedPair, {{"root.b.queues", "x"},
                                         {"root.b.x.capacity", "100"},
                                         {"root.b.maximum-capacity", "80"},
                                         {"root.b.maximum-application-lifetime", "600"},
                                         {"root.b.disable_preemption", "true"},
                                         {"root.b.user-settings.ann.weight", "0.5"}});
  const std::string out = diff(before, with(before, {{"root.b.queues", "x,y"},
                                                     {"root.b.x.capacity", "50"},
                                                     {"root.b.y.capacity", "50"},
                                                     {"root.b.y.acl_submit_applications", "*"}}))
                              .out;
  for (const char* row :
       {": submit +no queue +everyone", ": administer +no queue +user boss", " +no queue +800 GiB",
        " +no queue +300 GiB\n", " +no queue +80 GiB", " +no queue +3,000", " +no queue +RUNNING",
        ": accessible-node-labels +no queue +all", ": user-limit-factor +no queue +1",
        ": maximum-application-lifetime +no queue +600 s", ": disable_preemption +no queue +true",
        ": user-settings.ann.weight +no queue +0.5", ": max-parallel-apps +no queue +unlimited"})
    EXPECT_THAT(out, ContainsRegex(std::string("\nroot.b.y") + row));
}

TEST_F(DiffEffects, GivesTheTemplatesOfANewParent) {
  const Keys before = with(kClosedPair, {{"root.u.leaf-queue-template.acl_submit_applications", "*"}});
  EXPECT_THAT(diff(before, with(before, {{"root.queues", "a,b,u"},
                                         {"root.b.capacity", "50"},
                                         {"root.u.capacity", "10"},
                                         {"root.u.auto-create-child-queue.enabled", "true"}}))
                  .out,
              ContainsRegex("root.u: leaf-queue-template.acl_submit_applications +no queue +\\*"));
}

TEST_F(DiffEffects, SetsWhatOneUserCouldReachAgainstTheLeavesOfASplit) {
  const Keys whole = with(kClosedPair, {{"root.a.user-limit-factor", "2"}});
  const Keys parts =
      with(whole, {{"root.a.queues", "x,y"}, {"root.a.x.capacity", "25"}, {"root.a.y.capacity", "75"}});
  const std::string out = diff(whole, parts).out;
  EXPECT_THAT(out, ContainsRegex("root.a: at best, in root.a.y +800 GiB +300 GiB +-62.5%"));
  EXPECT_THAT(out, ContainsRegex("root.a.x +no queue +100 GiB\n"));
  EXPECT_THAT(diff(whole, parts, {}).out, ContainsRegex("in root.a.y +80% +30% +-62.5%"));
  EXPECT_THAT(diff(parts, whole).out, ContainsRegex("root.a: at best, once in root.a.y +300 GiB +800 GiB"));
}

TEST_F(DiffEffects, AUserOfALeafWithoutAGuaranteeReachesItsMaximum) {
  const Keys emptied = with(kClosedPair, {{"root.a.capacity", "0"}, {"root.b.capacity", "100"}});
  EXPECT_THAT(diff(kClosedPair, emptied).out, ContainsRegex("ONE USER[^\n]*\nroot.a +400 GiB +1000 GiB"));
  EXPECT_THAT(diff(kClosedPair, emptied, {"--nodes", "10x100Gi/10", "--hadoop", "3.3"}).out,
              ContainsRegex("root.a +400 GiB +1 GiB"));
}

TEST_F(DiffEffects, ShowsTheSitesSettingsAndWhichWaitForARestart) {
  old_site = {kAclsOn, kMonitorOn};
  new_site = {{"yarn.resource-types.memory-mb.minimum-allocation", "512"}};
  const std::string out = diff(kClosedPair, kClosedPair).out;
  EXPECT_THAT(out, ContainsRegex("scheduler.monitor.enable +true +false *\n"));
  EXPECT_THAT(out, ContainsRegex("yarn.acl.enable +true +false +after a restart"));
  EXPECT_THAT(out, HasSubstr("memory-mb.minimum-allocation is read only at start"));
}

TEST_F(DiffEffects, SaysNothingOfOtherProgramsKeysOrOfAnotherSpelling) {
  old_site = {kMonitorOn, {"fs.s3a.secret.key", "one"}, {"yarn.nodemanager.log-dirs", "/a"}};
  new_site = {{kMonitorOn.first, " TRUE "}, {"fs.s3a.secret.key", "two"}};
  const Keys respelt = with(kClosedPair, {{"root.a.capacity", "2w"},
                                          {"root.b.capacity", "3w"},
                                          {"root.b.maximum-capacity", "-1"},
                                          {"maximum-am-resource-percent", "0.10"}});
  EXPECT_THAT(diff(kClosedPair, respelt, {}).out, HasSubstr("no changes"));
}

TEST_F(DiffEffects, NamesAnUnusedKeyWithoutItsValue) {
  old_site = {{"vault.token", "hunter1"}, {"net.topology.script.file.name", "/bin/${vault.token}"}};
  new_site = with(old_site, {{"vault.token", "hunter2"}});
  const Outcome outcome =
      diff(with(kClosedPair, {{"root.a.jdbc.password", "hunter3"}}),
           with(kClosedPair, {{"root.a.jdbc.password", "hunter4"}, {"token", "hunter5"}}));
  EXPECT_THAT(outcome.out, HasSubstr("root.a: jdbc.password"));
  EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("hunter")));
}

TEST_F(DiffEffects, ShowsAsTypedWhatTheFiguresCannot) {
  const Keys open = with(kClosedPair, {{"root.acl_submit_applications", "*"},
                                       {"root.a.accessible-node-labels.gpu.capacity", "100"}});
  const std::string out = diff(open, with(open, {{"root.a.acl_submit_applications", "ann"},
                                                 {"root.a.accessible-node-labels.gpu.maximum-capacity", "50"},
                                                 {"root.a.maximum-am-resource-percent", "0.0999"}}))
                              .out;
  EXPECT_THAT(out, ContainsRegex("root.a: acl_submit_applications +unset +ann"));
  EXPECT_THAT(out, ContainsRegex("root.a: accessible-node-labels.gpu.maximum-capacity +100 +50"));
  EXPECT_THAT(out, ContainsRegex("root.a: maximum-am-resource-percent +unset +0.0999"));
}

TEST_F(DiffEffects, SaysThatBorrowingIgnoresALabelsMaximum) {
  const std::string nodes = R"(], "nodes": [{"resources": {"memory-mb": "100Gi", "vcores": 8}},
      {"label": "spot", "resources": {"memory-mb": "100Gi", "vcores": 8}}]})";
  const std::string kept = folder.write("kept.json", R"({"labels": [{"name": "spot"})" + nodes);
  const std::string lent =
      folder.write("lent.json", R"({"labels": [{"name": "spot", "exclusive": false})" + nodes);
  const Keys keys = with(kClosedPair, {{"root.a.accessible-node-labels.spot.capacity", "25"},
                                       {"root.b.accessible-node-labels.spot.capacity", "75"}});
  const std::string out =
      diff(keys, with(keys, {{"root.a.accessible-node-labels.spot.maximum-capacity", "25"}}),
           {"--cluster", kept, "--new-cluster", lent})
          .out;
  EXPECT_THAT(out, ContainsRegex("root.a on spot +100 GiB[^\n]*-75%; borrowing ignores it"));
  EXPECT_THAT(out, ContainsRegex("label spot +exclusive +non-exclusive"));
}

/// Three queues give up `loss` percent of their share to a new one. The first has two levels below it.
Keys after_loss(double loss, bool legacy, bool weights) {
  Keys keys{kDominant,
            {"legacy-queue-mode.enabled", legacy ? "true" : "false"},
            {"root.queues", loss > 0 ? "a,b,c,new" : "a,b,c"},
            {"root.a.queues", "x,y"},
            {"root.a.x.capacity", "70"},
            {"root.a.y.capacity", "30"},
            {"root.a.y.queues", "m,n"},
            {"root.a.y.m.capacity", "1w"},
            {"root.a.y.n.capacity", "2w"}};
  const std::string unit = weights ? "w" : "";
  for (const auto& [name, share] : {std::pair("a", 42), std::pair("b", 45), std::pair("c", 13)})
    keys.emplace_back(std::string("root.") + name + ".capacity", decimal(share * (1 - loss / 100), 6) + unit);
  if (loss > 0) keys.emplace_back("root.new.capacity", decimal(loss) + unit);
  return keys;
}

TEST_F(DiffEffects, MaxLossJudgesTheLossBeforeRoundingOnAnyCluster) {
  old_site = new_site = {{"yarn.resource-types", "yarn.io/gpu"}};
  std::mt19937 random(14);
  for (int round = 0; round < 24; ++round) {
    const bool legacy = round % 2 == 0;
    const bool weights = round % 4 < 2;
    const std::string cluster = folder.write(
        "cluster.json", R"({"nodes": [{"count": )" + std::to_string(1 + random() % (round < 16 ? 9 : 4000)) +
                            R"(, "resources": {"memory-mb": )" + std::to_string(8192 + random() % 500'000) +
                            R"(, "vcores": )" + std::to_string(4 + random() % 60) + R"(, "yarn.io/gpu": )" +
                            std::to_string(1 + random() % 8) + "}}]}");
    const auto judged = [&](double loss) {
      return diff(after_loss(0, legacy, weights), after_loss(loss, legacy, weights),
                  {"--cluster", cluster, "--max-loss", "10%"});
    };
    const Outcome at_limit = judged(10);
    EXPECT_EQ(at_limit.status, 0) << round << at_limit.out;
    const Outcome past = judged(10.1);
    EXPECT_EQ(past.status, 1) << round;
    EXPECT_THAT(past.out, HasSubstr("loses 10.1% of its guarantee")) << round;
  }
}

TEST_F(DiffEffects, MaxLossSeesOneUnitOfAnAmountAndACutToTheMaximum) {
  const auto with_vcores = [](const std::string& vcores) {
    return Keys{kDominant, {"root.queues", "a"}, {"root.a.capacity", "[memory=1024,vcores=" + vcores + "]"}};
  };
  const std::vector<std::string> gate{"--nodes", "10x100Gi/10", "--max-loss", "10%"};
  EXPECT_EQ(diff(with_vcores("10"), with_vcores("9"), gate).status, 0);
  EXPECT_THAT(diff(with_vcores("9"), with_vcores("8"), gate).out, HasSubstr("root.a loses 11.11%"));
  const Keys vectors = with(kClosedPair, {kVectorMode, kDominant});
  const std::vector<std::string> odd{"--nodes", "1x77Gi/13", "--max-loss", "10%"};
  EXPECT_EQ(diff(vectors, with(vectors, {{"root.a.maximum-capacity", "36"}}), odd).status, 0);
  EXPECT_EQ(diff(vectors, with(vectors, {{"root.a.maximum-capacity", "35.96"}}), odd).status, 1);
}

TEST_F(DiffEffects, AWarningThatSpreadsIsNews) {
  const Keys open{{"root.queues", "default,b"}, {"root.default.capacity", "40"}, {"root.b.capacity", "60"}};
  for (const auto& [setting, value] :
       Keys{{"acl_submit_applications", "ann"}, {"maximum-applications", "0"}}) {
    Keys one = open;
    one.emplace_back("root.default." + setting, value);
    Keys both = one;
    both.emplace_back("root.b." + setting, value);
    EXPECT_EQ(diff(one, both, {"--strict"}).status, 1) << setting;
    EXPECT_EQ(diff(both, both, {"--strict"}).status, 0) << setting;
    EXPECT_EQ(diff(both, one, {"--strict"}).status, 0) << setting;
  }
}

}  // namespace
}  // namespace capsched::test
