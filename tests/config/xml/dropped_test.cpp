#include <gmock/gmock.h>

#include "config/configuration.hpp"
#include "config/xml/folder.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

/// "LINE CODE message; fix" for each diagnostic. The body starts on line 2, and @ is the scheduler's prefix.
std::vector<std::string> findings_in(const std::string& body) {
  const std::string xml =
      "<configuration>\n" + replace_all(body, "@", "yarn.scheduler.capacity.") + "</configuration>";
  const auto read = parse_configuration(xml, "f.xml");
  std::vector<std::string> found;
  for (const Diagnostic& one : read->diagnostics)
    found.push_back(std::to_string(one.where.line) + " " + one.code + " " + one.message + "; " + one.fix);
  return found;
}

void expect_one_finding(const std::string& body, const std::string& pattern) {
  EXPECT_THAT(findings_in(body), testing::ElementsAre(testing::ContainsRegex(pattern))) << body;
}

TEST(DroppedProperties, AMistypedTagIsNamedWithItsSpelling) {
  expect_one_finding("<propery><name>@k</name><value>1</value></propery>",
                     "^2 PROPERTY_DROPPED.*write <property>");
  expect_one_finding("<Property><Name>@k</Name><Value>1</Value></Property>", "<Property>; write <property>");
  expect_one_finding("<property><Name>@k</Name><value>1</value></property>", "<Name>; write <name>");
  expect_one_finding("<property><name>@k</name>\n<vaule>1</vaule></property>", "^3 .*<vaule>; write <value>");
}

TEST(DroppedProperties, OneCauseIsOneWarning) {
  expect_one_finding("<Property name='@a' value='1'/><Property name='@b' value='1'/>", "1 more like it");
}

TEST(DroppedProperties, APropertyNeedsOneNameAndOneValue) {
  expect_one_finding("<property><value>1</value></property>", "it has no name");
  expect_one_finding("<property><name>@k</name></property>", "it has no value");
  expect_one_finding("<name>@k</name><value>1</value>", "not inside a <property>");
  expect_one_finding("<property><name>@a</name><value>1</value><name>@b</name><value>2</value></property>",
                     "ignores \"a\".*another <name>");
  expect_one_finding("<property><name>@a</name><value>1</value><value>2</value></property>", "first value");
  expect_one_finding("<property><name>@a</name><value>1</value><property name='@b' value='2'/></property>",
                     "starts inside it");
}

TEST(DroppedProperties, AnEmptyValueMattersWhereSomethingElseApplies) {
  expect_one_finding("<property><name>@root.acl_submit_applications</name><value/></property>",
                     "everyone is allowed");
  expect_one_finding("<property name='@k' value='1'/>\n<property><name>@k</name><value/></property>",
                     "^3 .*f.xml:2 stays");
}

TEST(DroppedProperties, AFinalKeyKeepsItsValue) {
  expect_one_finding("<property name='@k' value='1' final='true'/>\n<property name='@k' value='2'/>",
                     "^3 FINAL_OVERRIDDEN.*f.xml:2");
}

TEST(DroppedProperties, OrdinaryFilesGiveNone) {
  EXPECT_THAT(findings_in("<property><name>@queue-mappings</name><value></value><description/></property>"
                          "<property><name>dfs.hosts</name></property><property/>"
                          "<property name='@k' value='1' final='true'/><property name='@k' value='1'/>"
                          "<configuration><property name='inner' value='1'/></configuration>"),
              testing::IsEmpty());
}

}  // namespace
}  // namespace capsched
