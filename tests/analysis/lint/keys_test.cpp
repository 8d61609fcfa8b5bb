#include "config/xml/folder.hpp"
#include "engine/start_up/start_up.hpp"
#include "tests/analysis/lint/linted.hpp"

namespace capsched::test {
namespace {

Linted with_key(const std::string& key, const std::string& value = "1") { return Linted(Keys{{key, value}}); }

TEST(LintKeys, SpellsAMistypedKey) {
  for (const auto& [typed, meant] :
       Keys{{"root.a.maximum-capactiy", "root.a.maximum-capacity"},
            {"root.a.max-capacity", "root.a.maximum-capacity"},
            {"root.a.maximum.capacity", "root.a.maximum-capacity"},
            {"root.a.acl_submit_jobs", "root.a.acl_submit_applications"},
            {"root.a.accessible-node-label.x.capacity", "root.a.accessible-node-labels.x.capacity"},
            {"root.a.leaf-queue-templat.capacity", "root.a.leaf-queue-template.capacity"},
            {"root.a.user-setting.bo.weight", "root.a.user-settings.bo.weight"},
            {"a.user-limit-factor", "root.a.user-limit-factor"},
            {"Root.a.state", "root.a.state"},
            {"queue-mapping", "queue-mappings"}}) {
    expect_one(with_key(typed), "^UNKNOWN_KEY.*write ~" + meant + "$");
  }
  expect_one(with_key("root.a.minimum-capacity"), "remove it: ~root.a.capacity is already set");
  expect_one(with_key("root.a.colour"), "^UNKNOWN_KEY.*remove it");
}

TEST(LintKeys, SpellsAMistypedPrefixAndLeavesOtherProgramsAlone) {
  const auto with_whole_key = [](const std::string& key) {
    const std::string xml =
        replace_all(scheduler_xml(with(kTwoLeaves, {{"@", "2"}})), "yarn.scheduler.capacity.@", key);
    return Linted(start_up(parse_configuration(xml, "capacity-scheduler.xml")));
  };
  expect_one(with_whole_key("yarn.scheduler.capcity.root.a.priority"), "write ~root.a.priority");
  expect_one(with_whole_key("yarn.scheduler.maximum-applications"), "write ~maximum-applications");
  expect_one(with_whole_key("yarn.scheduler.minimum-allocation-mb"), "^MISPLACED_KEY.*yarn-site.xml");
  expect_quiet(with_whole_key("mapreduce.job.reduces"));
}

TEST(LintKeys, KnowsKeysWithNamesTemplatesAndVariables) {
  expect_quiet(Linted(Keys{{"root.a.user-settings.jo.doe.weight", "0.5"},
                           {"user.jo.max-parallel-apps", "3"},
                           {"root.b.auto-queue-creation-v2.enabled", "true"},
                           {"root.b.auto-queue-creation-v2.leaf-template.user-limit-factor", "2"},
                           {"root.*.auto-queue-creation-v2.template.capacity", "2w"},
                           {"root.b.made-later.capacity", "3w"},
                           {"my-rank", "2"},
                           {"root.a.priority", "${yarn.scheduler.capacity.my-rank}"}}));
}

TEST(LintKeys, NamesTheWrongScope) {
  expect_one(with_key("root.user-limit-factor"), "^MISPLACED_KEY.*only a leaf");
  expect_one(with_key("root.maximum-am-resource-percent"), "^MISPLACED_KEY.*only a leaf");
  expect_one(with_key("root.a.leaf-queue-template.capacity"),
             "^MISPLACED_KEY.*auto-create-child-queue.enabled");
  expect_one(with_key("root.a.average-capacity"), "^MISPLACED_KEY.*reservable");
  expect_one(with_key("root.a.node-locality-delay"), "^MISPLACED_KEY.*write ~node-locality-delay");
  expect_one(with_key("maximum-capacity"), "^MISPLACED_KEY.*root.QUEUE.maximum-capacity");
  expect_one(Linted(start(with(kTwoLeaves, {{"user-limit-factor", "2"}}), {}, HadoopVersion::k33)),
             "^KEY_NOT_IN_RELEASE.*3.4");
}

TEST(LintKeys, GivesOneWarningForAnUndeclaredQueue) {
  expect_one(Linted(Keys{{"root.c.capacity", "5"}, {"root.c.state", "RUNNING"}, {"root.c.d.capacity", "5"}}),
             "^UNDECLARED_QUEUE: root.c .*likewise lines 6 and 7.*add c to ~root.queues");
}

TEST(LintKeys, ExplainsARejection) {
  const Linted linted(
      start({{"root.queues", "prod,b"}, {"root.prdo.capacity", "40"}, {"root.b.capacity", "60"}}));
  EXPECT_EQ(only_error(linted.all).code, "CAPACITY_SUM");
  expect_one(linted, "write root.prod");
}

TEST(LintKeys, WarnsOfADuplicateOnlyIfTheValuesDiffer) {
  Keys keys = kTwoLeaves;
  keys.emplace_back("root.a.capacity", "40");
  expect_quiet(Linted(start(keys)));
  keys[1].second = "10";
  expect_one(Linted(start(keys)), "^DUPLICATE_KEY.*\"40\" here wins over \"10\" at line 3");
}

TEST(LintKeys, FindsValuesThatHadoopPassesOver) {
  expect_one(with_key("root.a.disable_preemption", "yes"), "^NOT_A_BOOLEAN.*write true$");
  expect_one(with_key("root.a.ordering-policy.fair.enable-size-based-weight", "true "), "^NOT_A_BOOLEAN");
  expect_quiet(with_key("root.a.disable_preemption", " TRUE "));
  expect_one(with_key("maximum-am-resource-percent", "20"), "^PERCENT_SCALE.*write 0.2 ");
  expect_one(with_key("root.a.minimum-user-limit-percent", "0.25"), "^PERCENT_SCALE.*write 25 ");
  expect_one(with_key("user.jo.max-parallel-apps", "many"), "^LATE_BAD_NUMBER");
}

TEST(LintIgnore, AppliesBeforeFoldingAndNeverToErrors) {
  const Keys keys = with(kTwoLeaves, {{"root.a.colour", "red"}, {"root.b.colour", "red"}});
  EXPECT_EQ(Linted(start(keys)).warnings(), std::vector<std::string>{"UNKNOWN_KEY root.a"});
  EXPECT_EQ(Linted(start(keys), nullptr, {"UNKNOWN_KEY:root.a"}).warnings(),
            std::vector<std::string>{"UNKNOWN_KEY root.b"});
  expect_quiet(Linted(start(keys), nullptr, {"UNKNOWN_KEY:root"}));

  const lint::IgnoreList ignored(std::vector<std::string>{"capacity_sum", "UNKNOWN_KEY:a"});
  EXPECT_TRUE(ignored.covers("UNKNOWN_KEY", "root.a.x"));
  EXPECT_FALSE(ignored.covers("UNKNOWN_KEY", "root.ab"));
  Diagnostics errors = start(with(kTwoLeaves, {{"root.a.capacity", "1"}})).diagnostics;
  ignored.remove_from(errors);
  EXPECT_EQ(only_error(errors).code, "CAPACITY_SUM");
}

}  // namespace
}  // namespace capsched::test
