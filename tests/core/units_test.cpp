#include "core/units.hpp"

#include <gmock/gmock.h>

namespace capsched {

using testing::HasSubstr;

TEST(Units, ParsesExactly) {
  EXPECT_EQ(*parse_amount("512Gi", "Mi"), 524288);
  EXPECT_EQ(*parse_amount("1.5Gi", "Mi"), 1536);
  EXPECT_EQ(*parse_amount("4096", "Mi"), 4096);
  EXPECT_EQ(*parse_amount("1000m", "m"), 1000);
  EXPECT_EQ(*parse_amount("9223372036854775807", ""), kUnlimited);
}

TEST(Units, NamesWhatIsWrongWithAnAmount) {
  EXPECT_THAT(parse_amount("-1", "").error().message, HasSubstr("negative"));
  EXPECT_THAT(parse_amount("9223372036854775808", "").error().message, HasSubstr("overflows"));
  EXPECT_THAT(parse_amount("500m", "").error().message, HasSubstr("not a whole number"));
  EXPECT_THAT(parse_amount("4GB", "Mi").error().message, HasSubstr("unit"));
  EXPECT_THAT(parse_amount("4G", "Mi").error().fix, HasSubstr("4Gi"));
}

TEST(Units, HadoopsConversionDropsTheFraction) {
  EXPECT_EQ(convert_units(4, "G", "Mi"), 3814);
  EXPECT_EQ(convert_units(kUnlimited, "Gi", "Mi"), std::nullopt);
}

}  // namespace capsched
