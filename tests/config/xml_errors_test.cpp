#include <gmock/gmock.h>

#include "config/configuration.hpp"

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
  expect_malformed("\x1f\x8b\x08\0\0"sv, 1, "binary");
  expect_malformed("<configuration>\n<property>\n<name>a", 3, "<name> from line 3 is still open");
}

TEST(XmlErrors, NameTheSlip) {
  expect_malformed("\n<?xml version=\"1.0\"?><c/>", 2, "very first thing");
  expect_malformed("<?xml version=“1.0”?><c/>", 1, "curly quote; write <?xml version=\"1.0\"?>");
  expect_malformed("<c>\n<!-- caf\xE9 au lait --></c>", 2, "0xE9 is not UTF-8");
  expect_malformed("<c>R&D</c>", 1, "&amp;");
  expect_malformed("<c><!-- a -- b --></c>", 1, "inside a comment");
  expect_malformed("<c>\n<value>1\n</name></c>", 3, "<value> from line 2");
  expect_malformed("<c/>\n<property/>", 2, "after the end of the root element");
  expect_malformed("<c><xi:include href='a'/></c>", 1, "xmlns:xi");
}

}  // namespace
}  // namespace capsched
