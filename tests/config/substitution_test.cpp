#include "config/substitution.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "config/key_reader.hpp"
#include "tests/support/xml.hpp"

namespace capsched {
namespace {

using Variables = decltype(Environment::variables);

std::optional<std::string> expanded(const std::string& value, const test::Keys& keys = {},
                                    const Variables& variables = {}) {
  const Environment environment{variables};
  Properties properties;
  for (const auto& [key, text] : keys) properties.set({key, text});
  return Substitution(properties, environment).expand({"k", value});
}

TEST(Substitution, ReplacesTheInnermostFirst) {
  EXPECT_EQ(expanded("${a${n}}w", {{"n", "1"}, {"a1", "30"}}), "30w");
}

TEST(Substitution, StopsAtTheFirstUnsetVariable) {
  EXPECT_EQ(expanded("${a}${none}${a}", {{"a", "1"}}), "1${none}${a}");
}

TEST(Substitution, ASelfReferenceStaysAndALongerLoopFails) {
  EXPECT_EQ(expanded("${a}", {{"a", "x${a}"}}), "${a}");
  EXPECT_EQ(expanded("${a}", {{"a", "${b}"}, {"b", "${a}"}}), std::nullopt);
}

TEST(Substitution, KnowsYarnsDefaults) {
  EXPECT_EQ(expanded("${yarn.scheduler.maximum-allocation-mb}"), "8192");
}

TEST(Substitution, UsesTheGivenEnvironmentAndNeverOurs) {
  setenv("CAPSCHED_TEST_SECRET", "1", 1);
  EXPECT_EQ(expanded("${env.CAPSCHED_TEST_SECRET}"), "${env.CAPSCHED_TEST_SECRET}");
  EXPECT_EQ(expanded("${env.X:-30}", {}, {{"X", ""}}), "30");
  EXPECT_EQ(expanded("${env.X-30}", {}, {{"X", ""}}), "");
  EXPECT_EQ(expanded("${env.X-30}", {}, {{"X", "40"}}), "40");
}

TEST(Substitution, OnlyANameWithADotIsASystemProperty) {
  EXPECT_EQ(expanded("${user.name}", {{"user.name", "file"}}, {{"user.name", "yarn"}}), "yarn");
  EXPECT_EQ(expanded("${X}", {}, {{"X", "1"}}), "${X}");
}

Diagnostics reading_twice_as_number(const std::string& value, const Variables& variables = {}) {
  const Environment environment{variables};
  Properties properties;
  properties.set({"k", value});
  const Property& property = *properties.find("k");
  Substitution substitution(properties, environment);
  Diagnostics diagnostics;
  const KeyReader reader(properties.root(), HadoopVersion::k35, substitution, diagnostics);
  for (int time = 0; time < 2; ++time) EXPECT_EQ(reader.integer(reader.value(&property), 30), 30);
  return diagnostics;
}

TEST(Substitution, SaysOnceThatADefaultWasUsed) {
  const Diagnostics found = reading_twice_as_number("${env.SHARE:-30}");
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].severity, Severity::kNote);
  EXPECT_THAT(found[0].fix, testing::HasSubstr("--env SHARE=VALUE"));
  EXPECT_TRUE(reading_twice_as_number("${env.SHARE:-1}", {{"SHARE", "30"}}).empty());
}

TEST(Substitution, TheFixForAnUnsetVariableNamesTheOption) {
  EXPECT_THAT(reading_twice_as_number("${env.SHARE}").back().fix, testing::HasSubstr("--env SHARE="));
  EXPECT_THAT(reading_twice_as_number("${user.name}").back().fix, testing::HasSubstr("--env user.name="));
  EXPECT_THAT(reading_twice_as_number("${share}").back().fix, testing::Not(testing::HasSubstr("--env")));
}

}  // namespace
}  // namespace capsched
