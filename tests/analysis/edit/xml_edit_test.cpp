#include "analysis/edit/xml_edit.hpp"

#include <gmock/gmock.h>

#include "tests/input_errors.hpp"
#include "tests/support/trees.hpp"

namespace capsched::test {
namespace {

using edit::Edit;
using testing::HasSubstr;

/// The content of a file's root element, after the edits.
std::string edited(const std::string& content, const std::vector<Edit>& edits) {
  const std::string bytes = edit::edit_xml("<c>" + content + "</c>", "f.xml", edits).bytes;
  return bytes.substr(3, bytes.size() - 7);
}

std::string property(const std::string& key, const std::string& value) {
  return "<property><name>" + key + "</name><value>" + value + "</value></property>";
}

TEST(XmlEdit, KeepsTheCommentsAndSpacesAroundAValue) {
  EXPECT_EQ(edited("<property> <name> k </name>\t<value>1<!-- why -->0</value> </property>", {{"k", "7"}}),
            "<property> <name> k </name>\t<value>7<!-- why --></value> </property>");
}

TEST(XmlEdit, GivesAValueToAPropertyThatHasNone) {
  EXPECT_EQ(edited("<property><name>k</name><value/></property>", {{"k", "7"}}), property("k", "7"));
  EXPECT_EQ(edited("<property><name>k</name></property>", {{"k", "7"}}), property("k", "7"));
  EXPECT_EQ(edited("<property name='k'/>", {{"k", "7"}}), "<property name='k' value=\"7\"/>");
}

TEST(XmlEdit, EscapesWhatWouldEndTheValue) {
  EXPECT_EQ(edited(property("k", "1"), {{"k", "a<b&c"}}), property("k", "a&lt;b&amp;c"));
  EXPECT_EQ(edited("<property name='k' value='1'/>", {{"k", "it's"}}),
            "<property name='k' value='it&apos;s'/>");
}

TEST(XmlEdit, SetsTheLastOfARepeatedKeyAndUnsetsThemAll) {
  const std::string twice = property("k", "1") + property("other", "2") + property("k", "3");
  EXPECT_EQ(edited(twice, {{"k", "7"}}), property("k", "1") + property("other", "2") + property("k", "7"));
  EXPECT_EQ(edited(twice, {{"k", std::nullopt}}), property("other", "2"));
}

TEST(XmlEdit, LeavesACommentedPropertyAlone) {
  const std::string comment = "<!--" + property("k", "1") + "-->";
  EXPECT_EQ(edited(comment + property("k", "2"), {{"k", std::nullopt}}), comment);
}

TEST(XmlEdit, AddsAfterTheMostSimilarKeyWithItsIndentAndLineEnd) {
  const std::string a = "\r\n\t" + property("root.a.capacity", "60");
  const std::string b = "\r\n\t" + property("root.b.capacity", "40") + "\r\n";
  EXPECT_EQ(edited(a + b, {{"root.a.state", "STOPPED"}}),
            a + "\r\n\t" + property("root.a.state", "STOPPED") + b);
}

TEST(XmlEdit, ReplacesTheOnlyPropertyByAnother) {
  EXPECT_EQ(edited("\n  " + property("old", "1") + "\n", {{"old", std::nullopt}, {"new", "2"}}),
            "\n  " + property("new", "2") + "\n");
}

TEST(XmlEdit, WritesCharacterReferencesInAFileThatIsNotUnicode) {
  const std::string head = "<?xml version='1.0' encoding='ISO-8859-1'?><c><!-- caf\xE9 -->";
  EXPECT_EQ(edit::edit_xml(head + property("k", "1") + "</c>", "f.xml", {{"k", "zoë"}}).bytes,
            head + property("k", "zo&#235;") + "</c>");
}

TEST(XmlEdit, RefusesMalformedXmlAndImpossibleCharacters) {
  EXPECT_THAT(input_error_of([] { edited("<property>", {{"k", "7"}}); }), HasSubstr("nothing was changed"));
  for (const char* value : {"a\x01", "\xFF"})
    EXPECT_THAT(input_error_of([&] {
                  edited("", {{"k", value}});
                }),
                HasSubstr("a character that XML cannot"));
}

TEST(EditEffect, IsRefusedUnlessOnlyTheEditsTakeEffect) {
  const auto verdict = [](const Keys& after) {
    return input_error_of([&] {
      edit::check_effect(*configure({{"root.a.capacity", "60"}, {"root.b.capacity", "40"}}),
                         *configure(after), {{"yarn.scheduler.capacity.root.a.capacity", "50"}});
    });
  };
  EXPECT_EQ(verdict({{"root.a.capacity", "50"}, {"root.b.capacity", "40"}}), "no error");
  EXPECT_THAT(verdict({{"root.a.capacity", "60"}, {"root.b.capacity", "40"}}),
              HasSubstr("would stay in force"));
  EXPECT_THAT(verdict({{"root.b.capacity", "40"}}), HasSubstr("would not see \"root.a.capacity\""));
  EXPECT_THAT(verdict({{"root.a.capacity", "50"}}), HasSubstr("would also change \"root.b.capacity\""));
}

}  // namespace
}  // namespace capsched::test
