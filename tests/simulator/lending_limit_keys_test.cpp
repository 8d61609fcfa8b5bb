#include <gmock/gmock.h>

#include "engine/capability.hpp"
#include "tests/simulator/scenario.hpp"

namespace capsched::sim::lending_keys {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kOfDefault = "capsched.root.default.lending-limit";

/// root.default is a leaf, and root.users creates queues.
QueueTree tree_with(const std::string& key, const std::string& value) {
  return Scenario{{{"root.queues", "default,users"},
                   {"root.default.capacity", "1w"},
                   {"root.users.capacity", "1w"},
                   {"root.users.auto-queue-creation-v2.enabled", "true"},
                   {key, value}}}
      .tree();
}

Resources unlent_under(const std::string& value, const Resources& guarantee) {
  const LendingLimits limits(tree_with(kOfDefault, value));
  EXPECT_THAT(limits.faults(), testing::IsEmpty()) << value;
  const LendingLimit* limit = limits.find("root.default", "");
  if (limit == nullptr) throw std::logic_error(value + " sets no limit");
  return limit->unlent(guarantee);
}

/// Each as "message; fix".
std::string faults_of(const std::string& key, const std::string& value) {
  std::string text;
  for (const Diagnostic& found : check_own_keys(tree_with(key, value), nullptr)) {
    EXPECT_EQ(found.severity, Severity::kWarning);
    EXPECT_EQ(found.code, "BAD_LENDING_LIMIT");
    EXPECT_EQ(found.where.key, key);
    text += found.message + "; " + found.fix;
  }
  return text;
}

TEST(LendingLimitKeys, APercentageLendsNoMoreThanItSays) {
  for (const char* value : {"25", "25%", " 25.0 % "})
    EXPECT_EQ(unlent_under(value, {1000, 7}), (Resources{750, 6})) << value;
  EXPECT_EQ(unlent_under("0", {1000, 7}), (Resources{1000, 7}));
  EXPECT_EQ(unlent_under("100", {1000, 7}), (Resources{0, 0}));
  EXPECT_EQ(unlent_under("29", {100, 0}), (Resources{71, 0}));
  EXPECT_EQ(unlent_under(".5%", {1000, 7}), (Resources{995, 7}));
  EXPECT_EQ(unlent_under("33.333333333333", {3000, 3}), (Resources{2001, 3}));
  EXPECT_EQ(unlent_under("50", {kUnlimited, 1}), (Resources{kUnlimited / 2 + 1, 1}));
}

TEST(LendingLimitKeys, AmountsLendInFullWhatTheyDoNotName) {
  EXPECT_EQ(unlent_under("[memory=1Gi]", {4096, 8}), (Resources{3072, 0}));
  EXPECT_EQ(unlent_under("[memory=8Gi, vcores=0]", {4096, 8}), (Resources{0, 8}));
}

TEST(LendingLimitKeys, AreReadPerQueueAndLabel) {
  const std::string key = lending_limit_key("root.default", "gpu");
  EXPECT_EQ(key, "capsched.root.default.accessible-node-labels.gpu.lending-limit");
  const QueueTree tree = tree_with(key, "0");
  const LendingLimits limits(tree);
  EXPECT_NE(limits.find("root.default", "gpu"), nullptr);
  EXPECT_EQ(limits.find("root.default", ""), nullptr);
  EXPECT_TRUE(limits.is_set_for(*tree.at_path("root.default")));
  EXPECT_FALSE(limits.is_set_for(tree[kRootQueue]));
  EXPECT_FALSE(limits.is_set_for(*tree.at_path("root.users")));
}

TEST(LendingLimitKeys, AnEmptyOneIsUnset) {
  for (const char* value : {" ", "[]"}) {
    EXPECT_TRUE(LendingLimits(tree_with(kOfDefault, value)).is_empty()) << value;
    EXPECT_EQ(faults_of(kOfDefault, value), "") << value;
  }
}

TEST(LendingLimitKeys, ABadValueLimitsNothing) {
  for (const char* value : {"-1", "100.00000001", "101%", "%", ".", "25%%", "1.2.3", "1e1", "nan", "2w",
                            "4Gi", "[", "[gpu=1]", "[vcores=50%]"}) {
    EXPECT_THAT(faults_of(kOfDefault, value), HasSubstr("limits nothing")) << value;
    EXPECT_TRUE(LendingLimits(tree_with(kOfDefault, value)).is_empty()) << value;
  }
}

TEST(LendingLimitKeys, NeedAQueueThatCanExist) {
  EXPECT_EQ(faults_of("capsched.root.users.ann.lending-limit", "0"), "");
  EXPECT_THAT(faults_of("capsched.root.defualt.lending-limit", "0"),
              AllOf(HasSubstr("limits no queue"), HasSubstr("write root.default")));
  EXPECT_THAT(faults_of("capsched.default.lending-limit", "0"), HasSubstr("full path"));
  EXPECT_THAT(faults_of("capsched.root.users.auto-queue-creation-v2.leaf-template.lending-limit", "0"),
              HasSubstr("a template cannot set it"));
}

TEST(LendingLimitKeys, TheRootHasNone) {
  for (const char* label : {"", "gpu"}) {
    const std::string key = lending_limit_key("root", label);
    EXPECT_THAT(faults_of(key, "0"), HasSubstr("the root has no other queue to lend to"));
    EXPECT_TRUE(LendingLimits(tree_with(key, "0")).is_empty());
  }
}

TEST(LendingLimitKeys, ANearMissIsNamed) {
  for (const std::string word : {"lending_limit", "lendinglimit", "lend-limit", "Lending-Limit"})
    EXPECT_THAT(faults_of("capsched.root.default." + word, "0"), HasSubstr("write lending-limit")) << word;
}

}  // namespace
}  // namespace capsched::sim::lending_keys
