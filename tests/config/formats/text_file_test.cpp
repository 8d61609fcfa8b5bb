#include "config/formats/text_file.hpp"

#include <gmock/gmock.h>

namespace capsched::formats {
namespace {

using namespace std::string_view_literals;

TEST(TextFile, UnicodeBecomesUtf8WithoutAMark) {
  for (const std::string_view bytes : {"k=é"sv, "\xEF\xBB\xBFk=é"sv, "\xFF\xFEk\0=\0\xE9\0"sv,
                                       "\xFE\xFF\0k\0=\0\xE9"sv, "k\0=\0\xE9\0"sv, "\0k\0=\0\xE9"sv})
    EXPECT_EQ(decode_text(bytes), "k=é");
}

TEST(TextFile, EachKindOfLineEndSplitsLines) {
  for (const char* text : {"a\n\nb", "a\r\n\r\nb", "a\r\rb"})
    EXPECT_THAT(lines_of(text), testing::ElementsAre("a", "", "b"));
}

}  // namespace
}  // namespace capsched::formats
