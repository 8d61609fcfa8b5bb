#include "rest/plugin_reasons.hpp"

#include <gmock/gmock.h>

#include "tests/simulator/scenario.hpp"

namespace capsched::rest {
namespace {

void expect_read_back(const Reason& written) {
  const std::vector<PluginReason> read =
      plugin_reasons("capsched: waiting: 2 containers of priority -1: " + written.sentence() +
                     ". its gang has timed out, and is placed singly");
  ASSERT_EQ(read.size(), 1) << written.message;
  EXPECT_EQ(read[0].priority, -1);
  EXPECT_EQ(read[0].reason.code, written.code) << written.message;
  EXPECT_EQ(read[0].reason.message, written.message);
  EXPECT_EQ(read[0].reason.key, written.key);
}

TEST(PluginReasons, EverySentenceGivesBackItsCodeAndKey) {
  const QueueTree tree = sim::Scenario{{{"root.default.maximum-capacity", "100"}}}.tree();
  for (int cause = 0; cause <= static_cast<int>(WaitCause::kAmInTheWay); ++cause) {
    for (const QueueId queue : {kRootQueue, tree.by_path.at("root.default")}) {
      const Wait wait{
          .cause = static_cast<WaitCause>(cause), .queue = queue, .needed = 1, .used = 2, .limit = 2};
      for (const char* label : {"", "gpu"})
        expect_read_back(explain(wait, {}, "ann", tree, label, {1024, 1}));
    }
  }
}

TEST(PluginReasons, AHeldGangSpeaksForAnyPriority) {
  const std::vector<PluginReason> read = plugin_reasons(
      "capsched: waiting: its gang has asked for 2 of its 4 containers, which are held for up to 60 s");
  ASSERT_EQ(read.size(), 1);
  EXPECT_EQ(read[0].priority, std::nullopt);
}

TEST(PluginReasons, OtherDiagnosticsHaveNone) {
  EXPECT_THAT(plugin_reasons("Application is Activated. its master: no node has room: none"),
              testing::IsEmpty());
  EXPECT_THAT(plugin_reasons("capsched: waiting: 99999999999999999999 containers of priority 1: x"),
              testing::IsEmpty());
}

}  // namespace
}  // namespace capsched::rest
