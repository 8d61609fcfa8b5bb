#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {
namespace {

using testing::HasSubstr;

const Keys kThirds{{"root.queues", "a,b,c"},
                   {"root.a.capacity", "50"},
                   {"root.b.capacity", "25"},
                   {"root.c.capacity", "25"}};

class Set : public testing::Test {
 protected:
  Outcome set(const std::string& bytes, std::vector<std::string> words) {
    folder.write("capacity-scheduler.xml", bytes);
    words.insert(words.begin(), {"set", folder.path()});
    return run(words);
  }
  std::string after(const std::string& bytes, const std::vector<std::string>& words) {
    const Outcome outcome = set(bytes, words);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return local_files()->read(file);
  }
  void expect_refusal(const std::string& bytes, const std::vector<std::string>& words, int status,
                      const std::string& cause) {
    const Outcome outcome = set(bytes, words);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr(cause));
    EXPECT_EQ(local_files()->read(file), bytes);
  }
  static std::string with_more(const std::string& more) {
    return replace_all(scheduler_xml(kThirds), "</configuration>", more + "</configuration>");
  }

  const ScratchFolder folder;
  const std::string file = folder.path() + "/capacity-scheduler.xml";
  const std::string key = "yarn.scheduler.capacity.root.a.priority";
};

TEST_F(Set, ChangesOnlyTheValueInEachWayOfWritingOne) {
  const Keys forms{
      {"<property><name> KEY </name><value>1<!-- was 0 --></value></property>",
       "<property><name> KEY </name><value>7<!-- was 0 --></value></property>"},
      {"<property><value><![CDATA[1]]></value><name>KEY</name></property>",
       "<property><value>7</value><name>KEY</name></property>"},
      {"<property name='KEY' x=\"value='2'\" value = '1'/>",
       "<property name='KEY' x=\"value='2'\" value = '7'/>"},
      {"<property name='KEY'/>", "<property name='KEY' value=\"7\"/>"},
      {"<property><name>KEY</name><value/></property>",
       "<property><name>KEY</name><value>7</value></property>"},
      {"<property> <name>KEY</name></property>", "<property> <name>KEY</name> <value>7</value></property>"},
      {"<!-- <property name='KEY' value='1'/> --><property name='KEY' value='1'/><property name='KEY' "
       "value='2'/>",
       "<!-- <property name='KEY' value='1'/> --><property name='KEY' value='1'/><property name='KEY' "
       "value='7'/>"}};
  for (const auto& [before, expected] : forms)
    EXPECT_EQ(after(with_more(replace_all(before, "KEY", key)), {"root.a.priority=7"}),
              with_more(replace_all(expected, "KEY", key)));
}

TEST_F(Set, AddsInTheLayoutOfItsNeighbourAndUnsetTakesItOutAgain) {
  const std::string before =
      replace_all(replace_all(replace_all(scheduler_xml(kThirds), "<property>", "\t<property>\n\t\t"),
                              "</name>", "</name>\n\t\t"),
                  "\n", "\r\n");
  const std::string added = after(before, {"root.a.priority=7"});
  EXPECT_THAT(added, HasSubstr("50</value></property>\r\n\t<property>\r\n\t\t<name>" + key +
                               "</name>\r\n\t\t<value>7</value>\r\n\t</property>\r\n\t<property>"));
  EXPECT_EQ(after(added, {"--unset", key}), before);
}

TEST_F(Set, KeepsTheEncoding) {
  const std::string latin = "<?xml version='1.0' encoding='ISO-8859-1'?>" + with_more("<!-- caf\xE9 -->");
  const std::string edited = after(latin, {"root.a.acl_submit_applications=zoë"});
  EXPECT_THAT(edited, testing::AllOf(HasSubstr("caf\xE9"), HasSubstr("<value>zo&#235;</value>")));
  const auto wide = [](const std::string& ascii) {
    std::string bytes = "\xFE\xFF";
    for (const char c : ascii) bytes += {'\0', c};
    return bytes;
  };
  EXPECT_EQ(after(wide(scheduler_xml(kThirds)), {"root.queues=c,b,a"}),
            wide(replace_all(scheduler_xml(kThirds), "a,b,c", "c,b,a")));
}

TEST_F(Set, FillsAnEmptyFile) {
  EXPECT_THAT(after("<configuration/>", {"root.queues=default", "root.default.capacity=100"}),
              testing::EndsWith("100</value></property>\n</configuration>"));
}

TEST_F(Set, RebalancesEachLabelToExactly100) {
  const Keys labelled = with(kThirds, {{"root.a.accessible-node-labels.x.capacity", "10"},
                                       {"root.b.accessible-node-labels.x.capacity", "20"},
                                       {"root.c.accessible-node-labels.x.capacity", "70"},
                                       {"root.accessible-node-labels.x.capacity", "100"}});
  const std::string xml = scheduler_xml(labelled);
  EXPECT_EQ(after(xml, {"root.a.capacity=33.33", "--rebalance"}),
            replace_all(replace_all(replace_all(xml, ">50<", ">33.33<"), "b.capacity</name><value>25",
                                    "b.capacity</name><value>33.34"),
                        ">25<", ">33.33<"));
  const std::string fewer = after(xml, {"root.queues=a,b", "--rebalance"});
  for (const char* expected : {"root.a.capacity</name><value>66.67<", "root.b.capacity</name><value>33.33<",
                               "a.accessible-node-labels.x.capacity</name><value>33.33<",
                               "b.accessible-node-labels.x.capacity</name><value>66.67<"})
    EXPECT_THAT(fewer, HasSubstr(expected));
  EXPECT_THAT(set(xml, {"root.queues=a,b", "--rebalance"}).out,
              HasSubstr("refuses this refresh: root.c cannot be removed"));
  expect_refusal(xml, {"root.a.capacity=90", "root.b.capacity=20", "--rebalance"}, 2,
                 "those that you set total 110");
}

TEST_F(Set, RefusesWhatHadoopWouldRejectOrIgnore) {
  const std::string xml = scheduler_xml(kThirds);
  expect_refusal(xml, {"root.a.capacity=60"}, 1, "add --rebalance");
  expect_refusal(xml, {"root.a.priorty=1", "--strict"}, 1, "UNKNOWN_KEY");
  expect_refusal(xml, {"root.a.state="}, 2, "--unset");
  expect_refusal(xml, {"root.a.state=\x01"}, 2, "a character that XML cannot");
  expect_refusal("<configuration>", {"root.queues=a"}, 1, "truncated");
  expect_refusal("yarn.scheduler.capacity.root.queues=a", {"root.queues=b"}, 2, "capsched export");
  folder.write("more.xml", site_xml({{key, "1"}}));
  expect_refusal(with_more("<include href='more.xml'/>"), {"--unset", key}, 2,
                 "more.xml:2: error: nothing was changed");
  folder.write("yarn-site.xml",
               "<configuration><property name='" + key + "' value='1' final='true'/></configuration>");
  expect_refusal(xml, {"root.a.priority=2"}, 2, "because it is final");
}

TEST_F(Set, DryRunShowsAPatch) {
  expect_refusal(
      scheduler_xml(kThirds), {"root.a.capacity=40", "root.b.capacity=35", "root.c.priority=1", "--dry-run"},
      0,
      replace_all("@@ -1,6 +1,7 @@\n <configuration>\n"
                  " <property><name>P.queues</name><value>a,b,c</value></property>\n"
                  "-<property><name>P.a.capacity</name><value>50</value></property>\n"
                  "+<property><name>P.a.capacity</name><value>40</value></property>\n"
                  "-<property><name>P.b.capacity</name><value>25</value></property>\n"
                  "+<property><name>P.b.capacity</name><value>35</value></property>\n"
                  " <property><name>P.c.capacity</name><value>25</value></property>\n"
                  "+<property><name>P.c.priority</name><value>1</value></property>\n </configuration>\n",
                  "P.", "yarn.scheduler.capacity.root."));
}

TEST_F(Set, KeepsTheOwnerModeAndLink) {
  const std::string real = folder.write("real/queues.xml", scheduler_xml(kThirds));
  std::filesystem::create_symlink("real/queues.xml", file);
  const uid_t owner = geteuid() == 0 ? 1234 : geteuid();
  ASSERT_EQ(chown(real.c_str(), owner, static_cast<gid_t>(-1)), 0);
  ASSERT_EQ(chmod(real.c_str(), 0640), 0);
  EXPECT_EQ(run({"set", folder.path(), "root.a.priority=7"}).status, 0);
  struct stat status {};
  ASSERT_EQ(stat(real.c_str(), &status), 0);
  EXPECT_EQ(status.st_uid, owner);
  EXPECT_EQ(status.st_mode & 0777U, 0640U);
  EXPECT_TRUE(std::filesystem::is_symlink(file));
  EXPECT_THAT(local_files()->read(real), HasSubstr("priority"));

  std::filesystem::create_hard_link(real, folder.path() + "/twin.xml");
  EXPECT_THAT(run({"set", folder.path(), "root.a.priority=8"}).err, HasSubstr("2 hard links"));
}

TEST_F(Set, AWriteThatFailsLeavesTheOldFileAndNoOther) {
  const std::string xml = with_more("<!--" + std::string(10'000, ' ') + "-->");
  folder.write("capacity-scheduler.xml", xml);
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit small{4096, usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  const Outcome outcome = run({"set", folder.path(), "root.a.priority=7"});
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("did not take it"));
  EXPECT_EQ(local_files()->read(file), xml);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

// Hadoop 3.3 answers "Queue root.c not found" to <remove-queue> if the stored list has " c".
TEST(Mutation, RemovesAQueueOfAListWithSpacesByItsKeys) {
  const ScratchFolder folder;
  const auto body_from = [&](const std::string& list) {
    const Keys old = with(kThirds, {{"root.queues", list}, {"root.c.state", "STOPPED"}});
    return run({"diff", folder.write("old.xml", scheduler_xml(old)), "-", "--format", "mutation", "--hadoop",
                "3.3"},
               scheduler_xml({{"root.queues", "a,b"}, {"root.a.capacity", "75"}, {"root.b.capacity", "25"}}))
        .out;
  };
  EXPECT_THAT(body_from("a,b,c"), HasSubstr("<remove-queue>root.c</remove-queue>"));
  for (const char* list : {"a, b, c", "a, b,c", "a,b,c\n"}) {
    EXPECT_THAT(body_from(list),
                testing::AllOf(testing::Not(HasSubstr("<remove-queue>")),
                               HasSubstr("<entry><key>queues</key><value>a,b</value></entry>"),
                               HasSubstr("<entry><key>c.capacity</key></entry>"),
                               HasSubstr("<entry><key>c.state</key></entry>")));
  }
}

TEST(Mutation, IsWrittenOnlyForAChangeThatHadoopTakes) {
  const ScratchFolder folder;
  const std::string old = folder.write(
      "old.xml",
      scheduler_xml(with(kThirds, {{"node-locality-delay", "1"}, {"root.a.ordering-policy", "fair"}})));
  const Outcome body = run({"diff", old, "-", "--format", "mutation"}, scheduler_xml(kThirds));
  EXPECT_THAT(
      body.out,
      testing::AllOf(HasSubstr("<queue-name>root.a</queue-name>"),
                     HasSubstr("<entry><key>ordering-policy</key></entry>"),
                     HasSubstr("<global-updates>\n    "
                               "<entry><key>yarn.scheduler.capacity.node-locality-delay</key></entry>")));
  const Outcome refused = run({"diff", old, "-", "--format", "mutation"},
                              scheduler_xml({{"root.queues", "a"}, {"root.a.capacity", "100"}}));
  EXPECT_EQ(refused.status, 1);
  EXPECT_EQ(refused.out, "");
  EXPECT_THAT(refused.err, HasSubstr("Steps:"));
}

}  // namespace
}  // namespace capsched::test
