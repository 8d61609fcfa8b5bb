#include "analysis/lint/lint.hpp"

#include <gmock/gmock.h>

#include "tests/engine/placement/fixture.hpp"

namespace capsched::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> warnings_with(const Keys& more, const Keys& site = kAclsOn) {
  return summaries(lint::placement_findings(tree_with(more, site)), Severity::kWarning);
}

TEST(PlacementLint, LeavesAHealthyFileAlone) { EXPECT_THAT(warnings_with({}), ElementsAre()); }

TEST(PlacementLint, BlamesAnOpenAncestorOnce) {
  const Keys lists{{"root.a.acl_submit_applications", "al"}, {"root.default.acl_submit_applications", "bo"}};
  EXPECT_THAT(warnings_with(lists), ElementsAre("ACL_VOIDED root"));
  EXPECT_THAT(warnings_with(with(lists, kClosedRoot)), ElementsAre());
  EXPECT_THAT(warnings_with(with(lists, kClosedRoot), {{"yarn.acl.enable", "false"}}),
              ElementsAre("ACLS_OFF"));
}

TEST(PlacementLint, FindsEachSlip) {
  const std::vector<std::array<std::string, 3>> slips{
      {"root.a.acl_submit_applications", "alice, bob", "ACL_SLIP root.a"},
      {"queue-mappings", "u:%user:a,u:al:default,g:ops:default", "RULE_SHADOWED"},
      {"queue-mappings", "u:*:a", "RULE_SLIP"},
      {"mapping-rule-json", "{}", "RULES_IGNORED"},
      {"root.default.auto-queue-creation-v2.enabled", "true", "NO_DEFAULT_QUEUE"},
      {"root.m.leaf-queue-template.capacity", "50", "TEMPLATE_RUNS_OUT root.m"},
      {"root.f.auto-queue-creation-v2.template.capacity", "lots", "CREATION_FAILS root.f"}};
  const Keys open_leaves{{"root.a.acl_submit_applications", "*"},
                         {"root.default.acl_submit_applications", "*"}};
  for (const auto& [key, value, warning] : slips)
    EXPECT_THAT(warnings_with(with(with(kClosedRoot, open_leaves), {{key, value}})), ElementsAre(warning));
}

TEST(PlacementLint, FindsAMappingIntoAQueueThatShutsItsUsersOut) {
  const auto warnings = [](const char* mapping, const char* acl) {
    return warnings_with(
        with(kClosedRoot, {{"queue-mappings", mapping}, {"root.a.acl_submit_applications", acl}}));
  };
  EXPECT_THAT(warnings("u:al:a", "bo"), ElementsAre("RULE_DENIED root.a"));
  EXPECT_THAT(warnings("g:ops:a", "bo dev"), ElementsAre("RULE_DENIED root.a"));
  EXPECT_THAT(warnings("u:%user:a", " "), ElementsAre("RULE_DENIED root.a"));
  EXPECT_THAT(warnings("u:al:a", "bo,al"), ElementsAre());
  EXPECT_THAT(warnings("g:ops:a", " ops"), ElementsAre());
  EXPECT_THAT(warnings("u:al:a", " ops"), ElementsAre()) << "al may be in ops";
}

}  // namespace
}  // namespace capsched::test
