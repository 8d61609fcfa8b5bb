#include <gmock/gmock.h>

#include "config/configuration.hpp"
#include "config/xml/folder.hpp"

namespace capsched {
namespace {

using namespace std::string_view_literals;

void expect_malformed(std::string_view xml, int line, const std::string& cause) {
  const auto read = parse_configuration(xml, "f.xml");
  ASSERT_EQ(read->diagnostics.size(), 1) << xml;
  const Diagnostic& error = read->diagnostics.front();
  EXPECT_EQ(error.code, "XML_MALFORMED");
  EXPECT_EQ(error.where.line, line) << xml;
  EXPECT_THAT(error.message + "; " + error.fix, testing::HasSubstr(cause));
}

TEST(XmlErrors, NameWhatTheFileIs) {
  expect_malformed("", 1, "empty");
  expect_malformed("root.queues=a,b\n", 1, "not XML");
  expect_malformed("\x1f\x8b\x08\0\0"sv, 1, "binary");
  expect_malformed("<configuration>\n<property>\n<name>a", 3, "<name> from line 3 is still open");
}

TEST(XmlErrors, NameTheSlip) {
  expect_malformed("\n<?xml version=\"1.0\"?><c/>", 2, "very first thing");
  expect_malformed("<?xml version=“1.0”?><c/>", 1, "curly quote; write <?xml version=\"1.0\"?>");
  expect_malformed("<c>\n<!-- caf\xE9 au lait --></c>", 2, "0xE9 is not UTF-8");
  expect_malformed("<c><name>yarn.admin.acl</name>\n<value>R&D &lt;</value></c>", 2,
                   "write <value>R&amp;D &lt;</value>");
  expect_malformed("<c><name>db.password</name>\n<value>a<b>c</value></c>", 2, "a bare \"<\" on line 2");
  expect_malformed("<c>&nbsp;</c>", 1, "&nbsp;\"; write a plain space");
  expect_malformed("<c><name>a.b</name<value/></c>", 1, "write <c><name>a.b</name><value/></c>");
  expect_malformed("<c><property name=k/></c>", 1, "lacks its quotes");
  expect_malformed("<?xml encoding='UTF-8'?><c/>", 1, "declaration is mistyped");
  expect_malformed("<?XML version='1.0'?><c/>", 1, "declaration is mistyped");
  expect_malformed("# queues\n<configuration/>", 1, "outside the root element");
  expect_malformed("<?xml version='2.0'?><c/>", 1, "write version=\"1.0\"");
  expect_malformed("<?xml version='1.0' encoding='ANSI'?><c/>", 1, "no encoding named");
  expect_malformed("<c><!-- a -- b --></c>", 1, "inside a comment");
  expect_malformed("<c>\n<value>1\n</name></c>", 3, "<value> from line 2");
  expect_malformed("<configuration></configuration>\n<property/>", 2, "after the end of the root element");
  expect_malformed("<property/>\n<property/>", 2, "no <configuration> around them");
  expect_malformed("<c><xi:include href='a'/></c>", 1, "xmlns:xi");
}

}  // namespace
}  // namespace capsched
