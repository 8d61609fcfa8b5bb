#include <gmock/gmock.h>

#include "config/xml/folder.hpp"
#include "engine/start_up/start_up.hpp"
#include "tests/engine/placement/fixture.hpp"
#include "tests/support/scratch_folder.hpp"

namespace capsched::test {
namespace {

Diagnostic error_with(const Keys& more, HadoopVersion version = HadoopVersion::k35) {
  return only_error(start(with(kBase, more), {}, version).diagnostics);
}

TEST(PlacementStartUp, NamesTheFaultAndItsLine) {
  const std::vector<std::array<std::string, 3>> faults{
      {"queue-mappings", "u:alice", "BAD_MAPPING"},
      {"queue-mappings", "x:alice:a", "BAD_MAPPING"},
      {"queue-mappings", "u:alice:nosuch", "BAD_MAPPING_TARGET"},
      {"queue-mappings", "u:alice:root.m", "BAD_MAPPING_TARGET"},
      {"queue-mappings", "u:%user:root.a.%user", "BAD_MAPPING_TARGET"},
      {"mapping-rule-format", "JSON", "BAD_MAPPING"},
      {"workflow-priority-mappings", "w:a:x", "BAD_MAPPING"},
      {"root.a.acl_application_max_priority", "[user=alice]", "BAD_PRIORITY_ACL"},
      {"root.m.leaf-queue-template.capacity", "[memory=1024,vcores=1]", "BAD_TEMPLATE"},
      {"root.m.leaf-queue-template.accessible-node-labels.x.capacity", "10", "BAD_TEMPLATE"}};
  for (const auto& [key, value, code] : faults) {
    const Diagnostic error = error_with({{"root.allow-zero-capacity-sum", "true"}, {key, value}});
    EXPECT_EQ(error.code, code) << value;
    EXPECT_EQ(error.where.key, "yarn.scheduler.capacity." + key);
    EXPECT_GT(error.where.line, 0) << value;
    EXPECT_NE(error.fix, "") << value;
  }
}

StartUp start_with_rule_file(const std::string& path, const std::string& bytes) {
  const ScratchFolder folder;
  folder.write("rules.json", bytes);
  folder.write(
      "capacity-scheduler.xml",
      scheduler_xml(with(kBase, {{"mapping-rule-format", "json"}, {"mapping-rule-json-file", path}})));
  return start_up(load_configuration(folder.path()));
}

TEST(PlacementStartUp, ReadsTheRuleFileInEachEncodingUpToItsLastBrace) {
  const std::string rules = R"({"rules": [{"type": "user", "matches": "ann", "policy": "reject"}]} x)";
  const auto padded = [&](std::string text, std::size_t before, std::size_t after) {
    for (const char c : rules) text.append(before, '\0').append(1, c).append(after, '\0');
    return text;
  };
  for (const std::string& bytes :
       {"\xEF\xBB\xBF" + rules, rules + '\0', padded("\xFF\xFE", 0, 1), padded("\xFE\xFF", 1, 0),
        padded("", 0, 1), padded("", 3, 0), padded({"\xFF\xFE\0\0", 4}, 0, 3)}) {
    const StartUp started = start_with_rule_file(" /etc/hadoop/rules.json ", bytes);
    ASSERT_EQ(started.tree.placement.rules.size(), 1U) << bytes;
    EXPECT_EQ(started.tree.placement.rules[0].matches, "ann");
  }
  const Diagnostic fault =
      only_error(start_with_rule_file("rules.json", "{\"rules\": [\n\n{}]}").diagnostics);
  EXPECT_THAT(fault.where.file, testing::EndsWith("rules.json"));
  EXPECT_EQ(fault.where.line, 3);
}

TEST(PlacementStartUp, TheRuleFileHasAPlainPath) {
  for (const char* path : {"file:///etc/rules.json", "hdfs://nn:8020/rules.json", "~/rules.json", " "})
    EXPECT_EQ(only_error(start_with_rule_file(path, "{}").diagnostics).code, "BAD_MAPPING") << path;
}

TEST(PlacementStartUp, ReadsJsonAsJacksonDoes) {
  const QueueTree tree = tree_with(
      {{"mapping-rule-format", "json"},
       {"mapping-rule-json",
        R"({"rules": [{"type": "user", "matches": "*", "matches": 5, "policy": "user", "create": "False", "x": 1}]} x)"}});
  ASSERT_EQ(tree.placement.rules.size(), 1U);
  EXPECT_EQ(tree.placement.rules[0].matches, "5");
  EXPECT_FALSE(tree.placement.rules[0].create);
  EXPECT_THAT(error_with(json_rules(R"({"type": "USER", "matches": "*", "policy": "user"})")).fix,
              testing::HasSubstr("user"));
}

TEST(PlacementStartUp, OldHadoopWantsAManagedParentBeforeAVariable) {
  const Keys mapping{{"queue-mappings", "u:%user:root.%user"}};
  EXPECT_EQ(tree_with(mapping).placement.rules.size(), 1U);
  EXPECT_EQ(error_with(mapping, HadoopVersion::k33).code, "BAD_MAPPING_TARGET");
}

}  // namespace
}  // namespace capsched::test
