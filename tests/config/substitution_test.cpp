#include "config/substitution.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/xml.hpp"

namespace capsched {
namespace {

std::optional<std::string> expanded(const std::string& value, const test::Keys& keys = {},
                                    const Environment& environment = {}) {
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

}  // namespace
}  // namespace capsched
