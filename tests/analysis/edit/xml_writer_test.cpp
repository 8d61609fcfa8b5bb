#include "analysis/edit/xml_writer.hpp"

#include <gmock/gmock.h>

#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

/// "KEY=VALUE" for each property that Hadoop reads from the export of a file with these whole keys.
std::vector<std::string> exported(const Keys& keys) {
  const std::string xml = edit::scheduler_xml(*parse_configuration(site_xml(keys), "in.xml"));
  const auto read_back = parse_configuration(xml, "out.xml");
  std::vector<std::string> found;
  for (const Property& one : read_back->properties.history()) found.push_back(one.key + "=" + one.value);
  return found;
}

TEST(XmlWriter, WritesARepeatedKeyOnceWithItsSpaces) {
  const std::string acl = "yarn.scheduler.capacity.root.acl_submit_applications";
  EXPECT_THAT(exported({{acl, "*"}, {acl, " r&d"}}), testing::ElementsAre(acl + "= r&d"));
}

TEST(XmlWriter, TakesAlongTheVariablesInUseAndNoOtherForeignKey) {
  EXPECT_THAT(exported({{"db.password", "hunter2"},
                        {"team.names", "a,b"},
                        {"yarn.scheduler.capacity.root.queues", "${team.names}"}}),
              testing::ElementsAre("team.names=a,b", "yarn.scheduler.capacity.root.queues=${team.names}"));
}

TEST(XmlWriter, KeepsAVendorsKeyOnlyIfItsValueCannotBeASecret) {
  const std::string key = "yarn.scheduler.capacity.vendor.setting";
  for (const char* value : {"true", "*", "12345"})
    EXPECT_THAT(exported({{key, value}}), testing::ElementsAre(key + "=" + value));
  for (const char* value : {"123456", "word"}) EXPECT_THAT(exported({{key, value}}), testing::IsEmpty());
}

}  // namespace
}  // namespace capsched::test
