// Each command, with no file on disk and no socket.
#include <gmock/gmock.h>

#include "commands/explain.hpp"
#include "commands/export.hpp"
#include "commands/set.hpp"
#include "render/text/text.hpp"
#include "tests/commands/estate.hpp"

namespace capsched::test {
namespace {

using namespace commands;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;
using testing::ThrowsMessage;

Amount guaranteed_memory(const Checked& checked, const std::string& queue) {
  return checked.figures().at(checked.tree.find(queue).value(), kNoLabel).min[kMemory];
}

class InMemory : public testing::Test {
 protected:
  template <class Shown>
  std::string text_of(const Shown& shown) {
    render::Printer out({}, session.sources());
    print(out, shown);
    return out.text();
  }

  std::map<std::string, std::string> written;
  std::vector<std::string> logged;
  Session session{
      {.files = estate(),
       .replace_file = [this](const std::string& path, auto, auto after) { written[path] = after; },
       .connect = SavedManager::connect,
       .log = [this](std::string_view text) { logged.emplace_back(text); }}};
};

TEST_F(InMemory, CheckReadsAFolder) {
  const CheckResult result = run_check({{.conf = "conf"}}, session);
  EXPECT_TRUE(result.verdict.passed);
  EXPECT_EQ(result.scheduler_file, "conf/capacity-scheduler.xml");
  EXPECT_THAT(session.sources(), ElementsAre(Key("conf/capacity-scheduler.xml"), Key("conf/yarn-site.xml")));
  EXPECT_THAT(logged, Contains("reading conf"));
}

TEST_F(InMemory, AWarningFailsOnlyAStrictCheck) {
  Options options{.conf = "misspelt.xml", .ignore = {"NO_DEFAULT_QUEUE"}};
  EXPECT_TRUE(run_check({options}, session).verdict.passed);
  options.strict = true;
  EXPECT_FALSE(run_check({options}, session).verdict.passed);
  options.ignore.emplace_back("UNKNOWN_KEY");
  EXPECT_TRUE(run_check({options}, session).verdict.passed);
}

TEST_F(InMemory, TextQuotesTheLineAtFault) {
  EXPECT_THAT(
      text_of(run_check({{.conf = "rejected.xml"}}, session)),
      AllOf(HasSubstr("rejected.xml:4: error:"), HasSubstr("<value>a lot</value>"), HasSubstr("^~~~~")));
}

TEST_F(InMemory, SoDoesTheTextOfAnInputError) {
  try {
    std::ignore = run_check({{.conf = "conf", .cluster_file = "faulty.json"}}, session);
    FAIL();
  } catch (const InputError& error) {
    EXPECT_THAT(text_of(error.diagnostic()), HasSubstr("    2 |   [what]}"));
  }
}

TEST_F(InMemory, AFileOnDiskIsOutOfReach) {
  const CheckRequest request{{.conf = CAPSCHED_SOURCE_DIR "/conf-examples/weights"}};
  EXPECT_THAT([&] { return run_check(request, session); },
              ThrowsMessage<InputError>(HasSubstr("No such file")));
}

TEST_F(InMemory, SoIsAUrlWithoutHttp) {
  Session offline({estate()});
  EXPECT_THAT([&] { return run_check({{.conf = kManagerUrl}}, offline); },
              ThrowsMessage<InputError>(HasSubstr("a URL cannot be read")));
}

TEST_F(InMemory, ShowGivesFiguresAndAcls) {
  const ShowResult result = run_show({on_two_nodes("conf"), "a", true}, session);
  EXPECT_EQ(guaranteed_memory(result.checked, "a"), 12288);
  EXPECT_EQ(result.checked.tree.settings.max_allocation[kMemory], 4096);
  EXPECT_THAT(result.acls, ElementsAre(Field(&AclListing::queue, result.queue.value())));
}

TEST_F(InMemory, AResourceManagerSuppliesItsReleaseAndNodes) {
  const ShowResult result = run_show({{.conf = kManagerUrl}}, session);
  EXPECT_EQ(result.verdict.hadoop, HadoopVersion::k34);
  EXPECT_EQ(guaranteed_memory(result.checked, "root.a"), 4096);
}

TEST_F(InMemory, DiffFailsALossThatHadoopAccepts) {
  const DiffResult result = run_diff({on_two_nodes("conf"), {"even.xml"}, "30%"}, session);
  EXPECT_FALSE(result.verdict.passed);
  EXPECT_EQ(guaranteed_memory(result.standing(), "a"), 8192);
  EXPECT_TRUE(run_diff({on_two_nodes("conf"), {"even.xml"}, "34%"}, session).verdict.passed);
}

TEST_F(InMemory, PlaceFollowsTheMappings) {
  EXPECT_EQ(run_place({{.conf = "conf"}, "ann"}, session).answer.value().placement.path, "root.b");
  const PlaceResult refused = run_place({{.conf = "conf"}, "bob"}, session);
  EXPECT_FALSE(refused.verdict.passed);
  EXPECT_TRUE(refused.answer.value().placement.refusal);
  EXPECT_FALSE(run_place({{.conf = "rejected.xml"}, "ann"}, session).answer);
}

TEST_F(InMemory, SimulateComparesTwoConfigurations) {
  const SimulateResult result =
      run_simulate({.options = on_two_nodes("conf"), .run = {{"work.json"}}, .compare = "even.xml"}, session);
  // One user gets the queue's guarantee, and one container more.
  EXPECT_EQ(result.run.value().outcome.allocations, 5);
  EXPECT_EQ(result.other.value().outcome.allocations, 9);
}

TEST_F(InMemory, WhyAsksTheResourceManager) {
  EXPECT_THAT(text_of(run_why({{.conf = kManagerUrl}, "application_1_0001"}, session)),
              HasSubstr("application_1_0001 of user alice is FINISHED in root.a."));
}

TEST_F(InMemory, SetWritesThroughTheSession) {
  const SetRequest request{
      .options = {.conf = "even.xml"}, .assignments = {"root.a.capacity=75"}, .rebalance = true};
  EXPECT_TRUE(run_set(request, session).edit.value().written);
  EXPECT_THAT(written, ElementsAre(Pair("even.xml", scheduler_xml(kTwoQueues))));
}

TEST_F(InMemory, SetWritesNothingThatHadoopRejects) {
  const EditResult result = run_set({{.conf = "even.xml"}, {"root.a.capacity=lots"}}, session);
  EXPECT_THAT(written, IsEmpty());
  EXPECT_THAT(text_of(result), AllOf(HasSubstr("<value>lots</value>"), HasSubstr("Nothing was written.")));
}

TEST_F(InMemory, SetOnlyReturnsTheBytesIfItCannotWrite) {
  Session read_only({estate()});
  const FileEdit made = run_set({{.conf = "even.xml"}, {"root.a.state=STOPPED"}}, read_only).edit.value();
  EXPECT_FALSE(made.written);
  EXPECT_THAT(made.edited.bytes, HasSubstr("<value>STOPPED</value>"));
}

TEST_F(InMemory, ExportReturnsXml) {
  EXPECT_THAT(run_export({{.conf = "pasted.txt"}}, session).xml.value(),
              HasSubstr("<name>yarn.scheduler.capacity.root.c.capacity</name>"));
}

TEST_F(InMemory, ReportHasTheChangeAndTheRun) {
  const ReportResult result =
      run_report({on_two_nodes("even.xml"), "conf", {.workload = {"work.json"}}}, session);
  EXPECT_EQ(guaranteed_memory(result.change.value().before, "b"), 4096);
  EXPECT_EQ(guaranteed_memory(result.checked, "b"), 8192);
  const UsageHistory::Curve& after = result.run.value().usage.curves.back();
  EXPECT_EQ(after.queue, "root.b");
  EXPECT_EQ(after.peaks.at(kMemory).back(), 9216);
  const UsageHistory::Curve& before = result.run_before.value().usage.curves.back();
  EXPECT_LT(before.peaks.at(kMemory).back(), 9216);
  EXPECT_EQ(before.peaks.at(kMemory).back() + before.pending.at(kMemory).back(),
            9216 + after.pending.at(kMemory).back());
}

TEST(Explain, GivesOnePageOrAll) {
  EXPECT_EQ(run_explain({"bad_input"}).page.value().code, "BAD_INPUT");
  EXPECT_THAT(run_explain({}).all, Contains(Field(&lint::CodePage::code, "BAD_INPUT")));
}

}  // namespace
}  // namespace capsched::test
