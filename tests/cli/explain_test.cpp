#include <gmock/gmock.h>

#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {
namespace {

TEST(Explain, PrintsASectionOrListsTheCodes) {
  EXPECT_THAT(run({"explain", "duplicate_key"}).out, testing::StartsWith("DUPLICATE_KEY\n\nThe key is set"));
  EXPECT_THAT(run({"explain"}).out, testing::HasSubstr("  CAPACITY_SUM\n"));
}

TEST(Explain, AnUnknownCodeIsAWrongCall) {
  for (const Outcome& outcome :
       {run({"explain", "UNKOWN_KEY"}), run({"check", example("weights"), "--ignore", "UNKOWN_KEY"})}) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::HasSubstr("write UNKNOWN_KEY"));
  }
}

Keys six_empty_queues() {
  Keys keys{{"root.queues", "default,a,b,c,d,e,f"}, {"root.default.capacity", "100"}};
  for (const std::string name : {"a", "b", "c", "d", "e", "f"})
    keys.emplace_back("root." + name + ".capacity", "0");
  return keys;
}

TEST(Ignore, SilencesWarningsForStrict) {
  const std::string xml = scheduler_xml(six_empty_queues());
  EXPECT_EQ(run({"check", "-", "--strict", "--ignore", "QUEUE_ZERO_RESOURCE:root.a"}, xml).status, 1);
  EXPECT_EQ(run({"check", "-", "--strict", "--ignore", "QUEUE_ZERO_RESOURCE"}, xml).status, 0);
}

TEST(TextOutput, FoldsALongRunOfOneWarning) {
  const std::string xml = scheduler_xml(six_empty_queues());
  const std::string folded = run({"check", "-"}, xml).out;
  EXPECT_THAT(folded,
              testing::HasSubstr("3 more of this code, which --notes shows: root.d, root.e and root.f"));
  EXPECT_THAT(folded, testing::Not(testing::HasSubstr("root.f is guaranteed no")));
  EXPECT_THAT(run({"check", "-", "--notes"}, xml).out, testing::HasSubstr("root.f is guaranteed no"));
}

}  // namespace
}  // namespace capsched::test
