#include <gmock/gmock.h>

#include "core/limits.hpp"
#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {
namespace {

using testing::HasSubstr;

void expect_exit(const Outcome& outcome, int status, const std::string& words) {
  EXPECT_EQ(outcome.status, status);
  EXPECT_THAT(status == 2 ? outcome.err : outcome.out, HasSubstr(words));
}

TEST(BadInput, WhatHadoopRejectsIsStatusOne) {
  expect_exit(run({"check", "-"}, ""), 1, "(standard input):1: error: the file is empty");
  expect_exit(run({"show", "-", "--format", "json"}, "<configuration><property>"), 1, "truncated");
  expect_exit(run({"check", "-"}, "<configuration/>"), 1, "root has no child queues");
}

TEST(BadInput, WhatCannotBeOpenedOrIsNotHadoopsIsStatusTwo) {
  const ScratchFolder folder;
  expect_exit(run({"check", folder.path()}), 2, "capacity-scheduler.xml: error: cannot read this file");
  expect_exit(run({"check", example("weights"), "--cluster", folder.write("c.json", "{\n\"node\": []}")}), 2,
              "c.json:2:");
  expect_exit(run({"check", example("weights"), "--hadoop", "33"}), 2, "--hadoop");
  expect_exit(run({}), 2, "Usage");
}

TEST(BadInput, LimitsAreNamed) {
  expect_exit(run({"check", "-"}, std::string(limits::kFileBytes + 1, ' ')), 2, "limit of 32 MiB");
  expect_exit(
      run({"check", "-"}, scheduler_xml({{"root.queues", std::string(2 * limits::kXmlTokenBytes, 'a')}})), 2,
      "limit of 1 MiB");
  expect_exit(run({"check", "-"}, "<c a='" + std::string(2 * limits::kXmlTokenBytes, 'a') + "'/>"), 2,
              "limit of 1 MiB");
  std::string nested;
  for (int depth = 0; depth < 1000; ++depth) nested += "<a>";
  expect_exit(run({"check", "-"}, nested), 2, "deeper than the limit");
  Keys deep;
  for (std::string path = "root"; deep.size() < 200; path += ".a") deep.emplace_back(path + ".queues", "a");
  expect_exit(run({"check", "-"}, scheduler_xml(deep)), 2, "queues nest deeper than the limit of 100");
}

TEST(BadInput, ControlCharactersNeverReachTheTerminal) {
  const std::string name = "a\u009b2J\u202e\tb";
  const std::string xml = scheduler_xml({{"root.queues", name + ",c"}, {"root.c.capacity", "100"}});
  for (const char* format : {"text", "json"}) {
    const Outcome outcome = run({"show", "-", "--format", format}, xml);
    EXPECT_THAT(to_lower(outcome.out), HasSubstr("a\\u009b2j\\u202e\\tb"));
    EXPECT_THAT(outcome.out, testing::Not(HasSubstr("\u009b")));
  }
  EXPECT_THAT(run({"check", "no\x1b[2Jfile"}).err, HasSubstr("no\\x1b[2Jfile"));
}

}  // namespace
}  // namespace capsched::test
