#include "analysis/edit/mutation.hpp"

#include <gmock/gmock.h>

#include "analysis/edit/carried_keys.hpp"
#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

const Keys kStored{{"root.queues", "a,b"}, {"root.a.capacity", "1w"}, {"root.b.capacity", "1w"}};

/// What is inside <sched-conf>, without the white space between tags.
std::string mutation_of(const Keys& stored, const Keys& wanted) {
  const QueueTree after = start(wanted).tree;
  const std::string xml = edit::mutation(start(stored).tree, after, *after.configuration);
  std::string body;
  for (const std::string_view line : split(xml, '\n')) {
    if (!line.starts_with("<?xml") && !line.ends_with("sched-conf>")) body += trim(line);
  }
  return body;
}

TEST(MutationBody, IsEmptyWithoutAChange) { EXPECT_EQ(mutation_of(kStored, kStored), ""); }

TEST(MutationBody, SetsAndRemovesAQueuesKeys) {
  EXPECT_EQ(
      mutation_of(with(kStored, {{"root.a.priority", "1"}}), with(kStored, {{"root.a.capacity", "3w"}})),
      "<update-queue><queue-name>root.a</queue-name><params>"
      "<entry><key>capacity</key><value>3w</value></entry>"
      "<entry><key>priority</key></entry>"
      "</params></update-queue>");
}

TEST(MutationBody, NamesASchedulerWideKeyInFull) {
  EXPECT_EQ(mutation_of(kStored, with(kStored, {{"maximum-applications", "500"}})),
            "<global-updates>"
            "<entry><key>yarn.scheduler.capacity.maximum-applications</key><value>500</value></entry>"
            "</global-updates>");
}

TEST(MutationBody, AddsAndRemovesQueuesWithoutNamingTheParentsList) {
  EXPECT_EQ(
      mutation_of(kStored, {{"root.queues", "a,c"}, {"root.a.capacity", "1w"}, {"root.c.capacity", "2w"}}),
      "<remove-queue>root.b</remove-queue>"
      "<add-queue><queue-name>root.c</queue-name><params>"
      "<entry><key>capacity</key><value>2w</value></entry>"
      "</params></add-queue>");
}

TEST(MutationBody, SetsTheListIfANewQueueIsNotLast) {
  EXPECT_THAT(mutation_of(kStored, with(kStored, {{"root.queues", "c,a,b"}, {"root.c.capacity", "2w"}})),
              testing::EndsWith("</add-queue><update-queue><queue-name>root</queue-name><params>"
                                "<entry><key>queues</key><value>c,a,b</value></entry>"
                                "</params></update-queue>"));
}

TEST(MutationBody, LeavesOutAKeyThatMayBeASecretAndNamesIt) {
  const Keys wanted = with(kStored, {{"vendor.token", "hunter2"}});
  EXPECT_EQ(mutation_of(kStored, wanted), "");
  const Diagnostics notes = edit::left_out_of_mutation(*configure(kStored), *configure(wanted));
  ASSERT_EQ(notes.size(), 1);
  EXPECT_THAT(notes[0].message, testing::EndsWith(": yarn.scheduler.capacity.vendor.token"));
}

}  // namespace
}  // namespace capsched::test
