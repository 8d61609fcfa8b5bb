#include "config/xml/plain_runs.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>
#include <random>

#include "config/xml/property_file.hpp"

namespace capsched {
namespace {

constexpr std::string_view kPlain = "<property><name>k</name><value>1</value></property>";

TEST(PlainRuns, NeighboursMakeOneRun) {
  const std::string xml = fmt::format(
      "<c>{0}\n <property>\n<name>b</name> "
      "<value>2</value><description>a\nb</description></property><!--{0}-->{0}</c>",
      kPlain);
  const CutText cut = cut_plain_runs(xml);
  ASSERT_EQ(cut.runs.size(), 2U);
  ASSERT_EQ(cut.runs[0].properties.size(), 2U);
  EXPECT_EQ(cut.runs[0].properties[1].name, "b");
  EXPECT_EQ(cut.rest, fmt::format("<c><?run?><!--{}--><?run?></c>", kPlain));
}

TEST(PlainRuns, AFileWithADocumentTypeHasNone) {
  EXPECT_TRUE(cut_plain_runs(fmt::format("<!DOCTYPE c><c>{}</c>", kPlain)).runs.empty());
}

std::string all_that_is_read(const std::string& xml) {
  Diagnostics diagnostics;
  std::string text;
  for (const PropertyEntry& entry : read_property_file(xml, "f.xml", diagnostics).entries)
    text += fmt::format("{}: {}={} {}\n", entry.line, entry.key, entry.value.value_or("?"), entry.is_final);
  for (const Diagnostic& found : diagnostics)
    text += fmt::format("{}: {} {}\n", found.where.line, found.message, found.fix);
  return text;
}

std::string random_content(std::mt19937& random, int depth) {
  constexpr auto kPieces = std::to_array<std::string_view>(
      {kPlain, kPlain, "<property><name> a b </name>\r\n<value> </value></property>",
       "<property>\n<name>d</name><value>2</value><description>x\n--y</description>\n</property>",
       "<property><name>e</name><value></value></property>",
       "<property><name> </name><value>3</value></property>", "<name>n</name>", "<value>v</value>",
       "<final>true</final>", "\n", "\r\n", "text", "<?run?>", "]]"});
  constexpr auto kWraps = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"<property>", "</property>"},
       {"<property final='true'>", "</property>"},
       {"<value>", "</value>"},
       {"<name>", "</name>"},
       {"<group>", "</group>"},
       {"<!--", "-->"},
       {"<![CDATA[", "]]>"},
       {"<?pi ", "?>"},
       {"<include href='none'><fallback>", "</fallback></include>"},
       {"<fallback>", "</fallback>"},
       {"<g a='", "'/>"},
       {"</c>", "<c>"}});
  std::string content;
  for (auto left = random() % 5; left > 0; --left) {
    if (depth > 0 && random() % 4 == 0) {
      const auto& [open, close] = kWraps[random() % kWraps.size()];
      content.append(open).append(random_content(random, depth - 1)).append(close);
    } else {
      content.append(kPieces[random() % kPieces.size()]);
    }
  }
  return content;
}

TEST(PlainRuns, TheShortcutChangesNoResult) {
  std::mt19937 random(7);
  int with_runs = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string xml = "\n<c>" + random_content(random, 2) + "</c>" +
                            random_content(random, 0).substr(0, round % 50 == 0 ? 99 : 0);
    with_runs += cut_plain_runs(xml).runs.empty() ? 0 : 1;
    ASSERT_EQ(all_that_is_read(xml), all_that_is_read("<!DOCTYPE c>" + xml)) << xml;
  }
  EXPECT_GT(with_runs, 1000);
}

}  // namespace
}  // namespace capsched
