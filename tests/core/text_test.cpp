#include "core/text.hpp"

#include <gtest/gtest.h>

namespace capsched {

TEST(Text, PrintableEscapesWhatCouldActOnATerminal) {
  EXPECT_EQ(printable("a\x1b[2Jb\n"), "a\\x1b[2Jb\\n");
  EXPECT_EQ(printable("\xc2\x9b \xe2\x80\xae \xff"), "\\u009b \\u202e \\xff");
  EXPECT_EQ(printable("\xc0\x9b"), "\\xc0\\x9b");
  EXPECT_EQ(printable("größe 队列"), "größe 队列");
}

TEST(Text, QuoteCutsLongTextBetweenCharacters) {
  EXPECT_EQ(quote(std::string(119, 'a') + "ö and more"), "\"" + std::string(119, 'a') + "...\"");
}

TEST(Text, NumbersAndLists) {
  EXPECT_EQ(with_commas(-123456), "-123,456");
  EXPECT_EQ(decimal(100.0), "100");
  EXPECT_EQ(decimal(33.333), "33.33");
  const std::vector<std::string> items{"a", "b", "c"};
  EXPECT_EQ(list_of(items), "a, b and c");
  EXPECT_EQ(list_of(items, 2), "a, b and 1 more");
}

TEST(Text, LikelyMeantFindsOnlyCloseWords) {
  const std::vector<std::string_view> known{"capacity", "state", "queues"};
  EXPECT_EQ(likely_meant("capactiy", known), "capacity");
  EXPECT_EQ(likely_meant("STATE", known), "state");
  EXPECT_EQ(likely_meant("owner", known), std::nullopt);
}

}  // namespace capsched
