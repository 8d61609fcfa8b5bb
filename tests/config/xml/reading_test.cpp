#include <gmock/gmock.h>

#include "config/configuration.hpp"
#include "config/xml/folder.hpp"
#include "core/input_error.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/xml.hpp"

namespace capsched {
namespace {

std::string value_of_k(std::string_view xml, const std::string& file = "f.xml") {
  const auto read = parse_configuration(xml, file);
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
}

std::string declaring(const std::string& encoding, const std::string& value = "30") {
  return "<?xml version='1.0' encoding='" + encoding + "'?>" + in_root(property_k(value));
}

/// ASCII in units of `width` bytes, the low one first unless `big_endian`.
std::string widened(std::string_view ascii, std::size_t width, bool big_endian = false) {
  std::string wide(ascii.size() * width, '\0');
  for (std::size_t at = 0; at < ascii.size(); ++at)
    wide[at * width + (big_endian ? width - 1 : 0)] = ascii[at];
  return wide;
}

TEST(Reading, KnowsEncodingsByHadoopsNames) {
  for (const char* name : {"UTF8", "utf_8", "UTF 8"})
    EXPECT_EQ(value_of_k(declaring(name, "é")), "é") << name;
  for (const char* name : {"Cp1252", "windows-1252", "8859_1", "ISO8859_1", "latin1"})
    EXPECT_EQ(value_of_k(declaring(name, "\xE9")), "é") << name;
  for (const char* name : {"ANSI", "latin-1", "cp1251", "UTF-7", "macintosh", "utf-8-sig"})
    EXPECT_EQ(value_of_k(declaring(name)), "XML_MALFORMED") << name;
  EXPECT_EQ(value_of_k(declaring("windows-1252", "\x81")), "\uFFFD");
  EXPECT_EQ(value_of_k(declaring("US-ASCII", "é")), "XML_MALFORMED");
}

TEST(Reading, WideTextNeedsAMarkOrADeclaration) {
  const std::string bare = in_root(property_k("30"));
  EXPECT_EQ(value_of_k("\xFF\xFE" + widened(bare, 2)), "30");
  EXPECT_EQ(value_of_k(widened(declaring("UTF-16"), 2, true)), "30");
  EXPECT_EQ(value_of_k(widened(bare, 2)), "XML_MALFORMED");
  EXPECT_EQ(value_of_k(widened(bare, 4)), "30");
  EXPECT_EQ(value_of_k(widened(declaring("UTF-32"), 4, true)), "30");
}

TEST(Reading, TheDeclarationMustFitTheBytes) {
  for (const char* name : {"UTF-8", "UTF-16BE", "windows-1252", "Unicode"})
    EXPECT_EQ(value_of_k("\xFF\xFE" + widened(declaring(name), 2)), "XML_MALFORMED") << name;
  EXPECT_EQ(value_of_k(declaring("UTF-16")), "XML_MALFORMED");
  EXPECT_EQ(value_of_k("\xEF\xBB\xBF" + declaring("ISO-8859-1", "é")), "Ã©");
}

TEST(Reading, Version11HasItsOwnLineEndsAndControls) {
  EXPECT_EQ(value_of_k("<?xml version='1.1'?>" + in_root(property_k("a\u2028b"))), "a\nb");
  EXPECT_EQ(value_of_k("<?xml version='1.1'?>" + in_root(property_k("\x7F"))), "XML_MALFORMED");
}

TEST(Reading, AnUnknownEntityIsAnErrorEvenWithADtd) {
  EXPECT_EQ(value_of_k("<!DOCTYPE c [<!ENTITY % p ''>%p;]>" + in_root(property_k("1&none;"))),
            "XML_MALFORMED");
}

TEST(Reading, AnUnknownEntityInAnAttributeIsAnErrorEvenWithADtd) {
  const auto with_value = [](const std::string& value) {
    return value_of_k("<!DOCTYPE c [<!ENTITY n '3'><!ENTITY m '&none;'><!ENTITY % p ''>%p;]>" +
                      in_root("<property name='k' value='" + value + "'/>"));
  };
  EXPECT_EQ(with_value("&n;&#48;&amp;&n;"), "30&3");
  EXPECT_EQ(with_value("1&none;"), "XML_MALFORMED");
  EXPECT_EQ(with_value("1&m;"), "XML_MALFORMED");
}

TEST(Reading, ARelativeEntityWorksOnlyInAnIncludedFile) {
  const test::ScratchFolder folder;
  const std::string entity = folder.write("share.txt", "30");
  const auto using_entity = [](const std::string& path) {
    return "<!DOCTYPE c [<!ENTITY n SYSTEM '" + path + "'>]>" + in_root(property_k("&n;"));
  };
  folder.write("teams/ml.xml", using_entity("../share.txt"));
  const std::string file = folder.path() + "/f.xml";
  EXPECT_EQ(value_of_k(using_entity(entity), file), "30");
  EXPECT_EQ(value_of_k(using_entity("share.txt"), file), "INCLUDE_FAILED");
  EXPECT_EQ(value_of_k(in_root("<xi:include href='teams/ml.xml'/>"), file), "30");
}

TEST(Reading, ARelativeIncludeStartsAtTheFolderAndStaysInIt) {
  const test::ScratchFolder folder;
  const auto including = [](const std::string& href) { return in_root("<xi:include href='" + href + "'/>"); };
  folder.write("out side.xml", in_root(property_k("1")));
  folder.write("conf/teams/b.xml", in_root(property_k("2")));
  folder.write("conf/teams/a.xml", including("b.xml"));
  const std::string file = folder.path() + "/conf/f.xml";
  EXPECT_EQ(value_of_k(including("../conf/teams/b.xml"), file), "2");
  EXPECT_EQ(value_of_k(including("file://" + folder.path() + "/out%20side.xml"), file), "1");
  for (const char* href : {"../out side.xml", "teams/a.xml", "file:teams/b.xml"})
    EXPECT_EQ(value_of_k(including(href), file), "INCLUDE_FAILED") << href;
  EXPECT_EQ(value_of_k(in_root("<xi:include href='teams'><xi:fallback/></xi:include>"), file),
            "INCLUDE_FAILED");
}

TEST(Reading, TheRuleFileMayLieBesideTheSchedulerFile) {
  const test::ScratchFolder folder;
  folder.write("capacity-scheduler.xml",
               test::scheduler_xml(
                   {{"mapping-rule-format", "json"}, {"mapping-rule-json-file", "/no/such/rules.json"}}));
  EXPECT_EQ(load_configuration(folder.path())->rule_file.bytes, std::nullopt);
  folder.write("rules.json", "{}");
  EXPECT_EQ(load_configuration(folder.path())->rule_file.bytes, "{}");
}

TEST(Reading, NestingCountsForLittle) {
  EXPECT_EQ(value_of_k(in_root("<xi:include href='none'>" + property_k("3") + "<xi:fallback/></xi:include>")),
            "3");
  EXPECT_EQ(value_of_k(in_root("<xi:include>" + property_k("2") + "</xi:include>")), "2");
  EXPECT_EQ(value_of_k(in_root("<xi:fallback/>" + property_k("2"))), "(unset)");
  EXPECT_EQ(value_of_k(in_root("<property>" + property_k("1") + "<value>2</value></property>")), "2");
}

TEST(Reading, TheSiteFilesAreFinalInTheirOrderAndMustBeWellFormed) {
  const test::ScratchFolder folder;
  folder.write("core-site.xml", in_root("<property name='k' value='core' final='true'/>"));
  folder.write("yarn-site.xml", in_root(property_k("yarn")));
  folder.write("capacity-scheduler.xml", in_root(property_k("scheduler")));
  EXPECT_EQ(load_configuration(folder.path())->properties.find("k")->value, "core");
  folder.write("resource-types.xml", "");
  EXPECT_TRUE(has_errors(load_configuration(folder.path())->diagnostics));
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

TEST(Reading, TakesAFolderAndAllThatItNamesFromMemory) {
  const auto files = memory_files(
      {{"conf/capacity-scheduler.xml",
        "<configuration><include href='more/queues.xml'/>"
        "<property name='yarn.scheduler.capacity.mapping-rule-format' value='json'/>"
        "<property name='yarn.scheduler.capacity.mapping-rule-json-file' "
        "value='rules.json'/></configuration>"},
       {"conf/more/queues.xml",
        "<!DOCTYPE c [<!ENTITY e SYSTEM "
        "'e.txt'>]><c><property><name>k</name><value>&e;</value></property></c>"},
       {"conf/more/e.txt", "from the entity"},
       {"conf/rules.json", "{}"},
       {"conf/yarn-site.xml", "<configuration><property name='s' value='from the site'/></configuration>"}});
  const auto read = load_configuration("conf", {.files = files});
  EXPECT_THAT(read->diagnostics, testing::IsEmpty());
  EXPECT_EQ(read->properties.find("k")->value, "from the entity");
  EXPECT_EQ(read->site.find("s")->value, "from the site");
  EXPECT_EQ(read->rule_file.bytes, "{}");
}

}  // namespace
}  // namespace capsched
