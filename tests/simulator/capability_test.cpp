#include "engine/capability.hpp"

#include <gmock/gmock.h>

#include "engine/capacity/resolve.hpp"
#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// Each warning on a cluster of 64 GiB and 64 vcores, as "CODE: message; fix".
std::string warnings_for(const std::string& key, const std::string& value) {
  const QueueTree tree = Scenario{{{key, value}}}.tree();
  const Resolution resolution = resolve(tree, {{"", {65536, 64}}});
  std::string text;
  for (const Diagnostic& found : check_own_keys(tree, &resolution)) {
    EXPECT_EQ(found.severity, Severity::kWarning);
    EXPECT_EQ(found.where.key, key);
    text += found.code + ": " + found.message + "; " + found.fix;
  }
  return text;
}

TEST(CapabilityKeys, AreReadPerQueueAndLabel) {
  const QueueTree tree = Scenario{
      {{"capsched.root.default.capability", " [memory=4Gi, vcores=0] "},
       {"capsched.root.accessible-node-labels.gpu.capability",
        "[vcores=3]"}}}.tree();
  const Capabilities capabilities(tree);
  EXPECT_THAT(capabilities.faults(), IsEmpty());
  EXPECT_EQ(*capabilities.find(tree.queues[1], ""), (Capability{{kMemory, 4096}, {kVcores, 0}}));
  EXPECT_EQ(*capabilities.find(tree.queues[0], "gpu"), (Capability{{kVcores, 3}}));
  EXPECT_EQ(capabilities.find(tree.queues[0], ""), nullptr);
  EXPECT_EQ(capabilities.find(tree.queues[1], "gpu"), nullptr);
}

TEST(CapabilityKeys, ABadOneIsAWarning) {
  for (const char* value : {"8", "[", "[vcores]", "[gpu=1]", "[vcores=-1]", "[vcores=50%]", "[vcores=0.5]",
                            "[vcores=1,vcores=2]"})
    EXPECT_THAT(warnings_for("capsched.root.default.capability", value), HasSubstr("BAD_CAPABILITY"))
        << value;
  EXPECT_THAT(warnings_for("capsched.root.defualt.capability", "[vcores=1]"),
              HasSubstr("write root.default"));
  EXPECT_THAT(warnings_for("capsched.default.capability", "[vcores=1]"), HasSubstr("full path"));
  EXPECT_THAT(warnings_for("capsched.root.default.capabilty", "[vcores=1]"), HasSubstr("write capability"));
}

TEST(CapabilityKeys, ABadOneShowsNoOtherKeysValue) {
  const QueueTree tree =
      Scenario{{{"capsched.root.capability", "${hadoop.password}"}, {"hadoop.password", "opensesame"}}}
          .tree();
  EXPECT_THAT(Capabilities(tree).faults().at(0).message,
              testing::AllOf(HasSubstr("${hadoop.password}"), testing::Not(HasSubstr("opensesame"))));
}

TEST(CapabilityKeys, WarnBelowTheGuarantee) {
  EXPECT_EQ(warnings_for("capsched.root.default.capability", "[vcores=64]"), "");
  EXPECT_THAT(warnings_for("capsched.root.default.capability", "[vcores=63]"),
              HasSubstr("root.default is guaranteed 64 vcores, but its capability is 63 vcores"));
}

TEST(TierNames, AreDistinctAndLeaveNoGap) {
  EXPECT_EQ(warnings_for("capsched.topology.tier-names", "rack, spine,"), "");
  EXPECT_THAT(warnings_for("capsched.topology.tier-names", "rack,rack"), HasSubstr("names two tiers"));
  EXPECT_THAT(warnings_for("capsched.topology.tier-names", "rack,,pod"), HasSubstr("\"pod\" is tier 2"));
}

}  // namespace
}  // namespace capsched::sim
