#include "config/java_values.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "config/typing_slips.hpp"

namespace capsched {

TEST(JavaValues, FloatsTakeJavasOddForms) {
  EXPECT_EQ(java::parse_float(" 40\n"), 40);
  EXPECT_EQ(java::parse_float("40f"), 40);
  EXPECT_EQ(java::parse_float("+1e1"), 10);
  EXPECT_EQ(java::parse_float(".5"), 0.5);
  EXPECT_EQ(java::parse_float("0x1p3"), 8);
  EXPECT_EQ(java::parse_float("1e-99"), 0);
  EXPECT_TRUE(std::isinf(java::parse_float("1e99").value()));
  EXPECT_TRUE(std::isnan(java::parse_float("NaN").value()));
  for (const char* bad : {"", ".", "1e", "inf", "nan", "0x10", "1_0", "--1", "３０", "4 0"})
    EXPECT_FALSE(java::parse_float(bad)) << bad;
}

TEST(JavaValues, IntegersTakeHexadecimalAndAnyScript) {
  EXPECT_EQ(java::parse_configured_int(" 0x10 "), 16);
  EXPECT_EQ(java::parse_configured_int("-0X10"), -16);
  EXPECT_EQ(java::parse_configured_int("010"), 10);
  EXPECT_EQ(java::parse_configured_int("３０"), 30);
  for (const char* bad : {"", "1.0", "2147483648", "+-1", "1L"})
    EXPECT_FALSE(java::parse_configured_int(bad)) << bad;
  EXPECT_FALSE(java::parse_int(" 1"));
}

TEST(JavaValues, ListsBreakAtCommasAndLineEnds) {
  EXPECT_THAT(java::trimmed_strings(" a ,\n b\n c,,d, "), testing::ElementsAre("a", "b", "c", "", "d"));
}

TEST(TypingSlips, NameTheCauseAndTheCorrectedText) {
  const auto slip = [](std::string_view text, NumberForm form) {
    const Slip found = find_number_slip(text, form);
    return found.cause + " -> " + found.corrected;
  };
  EXPECT_EQ(slip("30%", NumberForm::kDecimal), "it has a percent sign -> 30");
  EXPECT_EQ(slip("33,3 %", NumberForm::kDecimal), "it has a percent sign -> 33.3");
  EXPECT_EQ(slip("30\u00a0", NumberForm::kDecimal), "it holds a no-break space -> 30");
  EXPECT_EQ(slip("“30”", NumberForm::kDecimal), "it holds a curly quote -> 30");
  EXPECT_EQ(slip("10,000", NumberForm::kWhole), "it has a comma -> 10000");
  EXPECT_EQ(slip("4g", NumberForm::kWhole), "this key takes no unit or suffix -> ");
}

}  // namespace capsched
