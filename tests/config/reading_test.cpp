#include <gmock/gmock.h>

#include "config/configuration.hpp"
#include "core/input_error.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/xml.hpp"

namespace capsched {
namespace {

std::string value_of_k(std::string_view xml) {
  const auto read = parse_configuration(xml, "f.xml");
  if (has_errors(read->diagnostics)) return read->diagnostics.front().code;
  const Property* found = read->properties.find("k");
  return found != nullptr ? found->value : "(unset)";
}

std::string in_root(const std::string& body) {
  return R"(<configuration xmlns:xi="http://www.w3.org/2001/XInclude">)" + body + "</configuration>";
}

std::string property_k(const std::string& value) {
  return "<property><name>k</name><value>" + value + "</value></property>";
}

TEST(Reading, KeepsEachPropertysLine) {
  const auto read = parse_configuration(
      "<configuration>\r\n<!-- a\ncomment -->\n<property>\n<value>1\n</value>\n<name>\n "
      "a.b\n</name></property></configuration>",
      "f.xml");
  const Property* property = read->properties.find("a.b");
  ASSERT_NE(property, nullptr);
  EXPECT_EQ(property->line, 7);
  EXPECT_EQ(property->value, "1\n");
  EXPECT_EQ(property->file, "f.xml");
}

TEST(Reading, ValuesAreTakenAsTyped) {
  EXPECT_EQ(value_of_k(in_root(property_k(" "))), " ");
  EXPECT_EQ(value_of_k(in_root(property_k("3<!-- x -->0<![CDATA[<&>]]>&#65;"))), "30<&>A");
  EXPECT_EQ(value_of_k(in_root(R"(<property name="k" value="a&quot;b"/>)")), "a\"b");
  EXPECT_EQ(value_of_k("<!DOCTYPE c [<!ENTITY n '30'>]>" + in_root(property_k("&n;"))), "30");
}

TEST(Reading, TheLastValueWinsUnlessItIsEmptyOrAnEarlierIsFinal) {
  EXPECT_EQ(value_of_k(in_root(property_k("1") + property_k("2"))), "2");
  EXPECT_EQ(value_of_k(in_root(property_k("1") + property_k(""))), "1");
  EXPECT_EQ(value_of_k(in_root("<property><name>k</name><value>1</value><final>true</final></property>" +
                               property_k("2"))),
            "1");
  EXPECT_EQ(value_of_k(in_root("<property><name>k</name><final>true</final></property>" + property_k("2"))),
            "(unset)");
}

TEST(Reading, DecodesWhatTheDeclarationNames) {
  EXPECT_EQ(value_of_k("<?xml version='1.0' encoding='ISO-8859-1'?>" + in_root(property_k("\xE9"))), "é");
  EXPECT_EQ(value_of_k("<?xml version='1.0' encoding='GBK'?>" + in_root(property_k("\xB6\xD3"))), "队");
  std::string utf16 = "\xFF\xFE";
  for (const char c : in_root(property_k("30"))) utf16 += {c, '\0'};
  EXPECT_EQ(value_of_k(utf16), "30");
}

TEST(Reading, TheSchedulerFileIsLaidOverTheSiteFiles) {
  const test::ScratchFolder folder;
  folder.write("yarn-site.xml", test::site_xml({{"k", "site"}, {"only", "site"}}));
  folder.write("capacity-scheduler.xml", test::site_xml({{"k", "scheduler"}}));
  const auto read = load_configuration(folder.path());
  EXPECT_EQ(read->properties.find("k")->value, "scheduler");
  EXPECT_EQ(read->properties.find("only")->value, "site");
  EXPECT_EQ(read->site.find("k")->value, "site");
}

TEST(Reading, FollowsLocalIncludes) {
  const test::ScratchFolder folder;
  const std::string included = folder.write("teams/ml.xml", test::site_xml({{"k", "1"}}));
  folder.write("capacity-scheduler.xml", in_root(R"(<xi:include href="teams/ml.xml"/>)"));
  const auto read = load_configuration(folder.path());
  EXPECT_EQ(read->properties.find("k")->file, included);
  EXPECT_EQ(read->properties.find("k")->line, 2);

  folder.write("teams/ml.xml", in_root(R"(<xi:include href="capacity-scheduler.xml"/>)"));
  EXPECT_THAT(load_configuration(folder.path())->diagnostics.at(0).message,
              testing::HasSubstr("includes itself"));
}

TEST(Reading, AMissingIncludeNeedsAFallback) {
  EXPECT_EQ(value_of_k(in_root(R"(<xi:include href="none.xml"/>)")), "INCLUDE_FAILED");
  EXPECT_EQ(value_of_k(in_root(R"(<xi:include href="none.xml"><xi:fallback>)" + property_k("2") +
                               "</xi:fallback></xi:include>")),
            "2");
}

TEST(Reading, NeverOpensANetworkAddress) {
  for (const std::string& xml :
       {in_root(R"(<xi:include href="http://queues.invalid/q.xml"/>)"),
        "<!DOCTYPE c SYSTEM 'https://queues.invalid/c.dtd'>" + in_root(""),
        "<!DOCTYPE c [<!ENTITY e SYSTEM 'file://queues.invalid/e'>]>" + in_root("&e;")}) {
    EXPECT_THAT(parse_configuration(xml, "f.xml")->diagnostics.at(0).message,
                testing::HasSubstr("never opens a network address"));
  }
}

TEST(Reading, RefusesAnEntityBomb) {
  std::string entities = "<!ENTITY e0 'aaaaaaaaaaaaaaaa'>";
  for (int level = 1; level < 30; ++level) {
    const std::string below = "&e" + std::to_string(level - 1) + ";";
    entities.append("<!ENTITY e")
        .append(std::to_string(level))
        .append(" '")
        .append(below)
        .append(below)
        .append("'>");
  }
  EXPECT_THROW(value_of_k("<!DOCTYPE c [" + entities + "]>" + in_root(property_k("&e29;"))), InputError);
}

TEST(Properties, KeysWithEmptyPartsAndSharedPrefixesStayDistinct) {
  Properties properties;
  for (const char* key : {"a.b.c", "a.b", "a.bc.d", "a..b", "a.b.", "a.b.c.d"}) properties.set({key, key});
  for (const Property& property : properties.history()) EXPECT_EQ(properties.find(property.key), &property);
  EXPECT_EQ(properties.find("a"), nullptr);
  EXPECT_EQ(properties.root().at("a.b").all().size(), 4);
}

}  // namespace
}  // namespace capsched
