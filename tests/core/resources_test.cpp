#include "capsched/resources.hpp"

#include <gtest/gtest.h>

#include "core/resource_types.hpp"

namespace capsched {

TEST(Resources, MissingTypesReadAsZero) {
  EXPECT_EQ((Resources{1024, 1}), (Resources{1024, 1, 0}));
  EXPECT_FALSE(fits_in({1024, 1, 1}, {2048, 2}));
}

TEST(Resources, MemoryOnlyCalculatorIgnoresVcores) {
  EXPECT_TRUE(fits_in({1024, 9}, {1024, 1}, Calculator::kMemoryOnly));
  EXPECT_FALSE(fits_in({1024, 9}, {1024, 1}, Calculator::kDominant));
}

TEST(Resources, SumsSaturate) {
  EXPECT_EQ((Resources{kUnlimited, 1} + Resources{5, 1}), (Resources{kUnlimited, 2}));
  EXPECT_EQ((Resources{kUnlimited, 1} - Resources{-5, 2}), (Resources{kUnlimited, -1}));
}

TEST(Resources, KeepTheirAmountsAsTypesAreAdded) {
  Resources grown;
  std::vector<Amount> expected;
  for (std::size_t type = 0; type < 8; ++type) {
    grown.set(type, 10 + static_cast<Amount>(type));
    expected.push_back(10 + static_cast<Amount>(type));
    const Resources copy = grown;
    EXPECT_EQ(std::vector(copy.amounts().begin(), copy.amounts().end()), expected);
    EXPECT_EQ(copy[type + 1], 0);
  }
  EXPECT_EQ((Resources{1, 2} + Resources{1, 1, 1, 1, 1}), (Resources{2, 3, 1, 1, 1}));
  EXPECT_EQ((Resources{5, 5, 5, 5, 5} - Resources{1, 2}), (Resources{4, 3, 5, 5, 5}));
  EXPECT_EQ((Resources{1, 2}), (Resources{1, 2, 0, 0, 0}));
}

TEST(ResourceTypes, DescribesAmountsInAdminsUnits) {
  ResourceTypes types;
  types.add({"example.com/gpu", "m"});
  EXPECT_EQ(types.describe({78643, 1, 0}), "76.8 GiB, 1 vcore");
  EXPECT_EQ(types.describe({512, 2, 1500}), "512 MB, 2 vcores, 1,500m example.com/gpu");
  EXPECT_EQ(types.describe(2, kUnlimited), "unlimited example.com/gpu");
}

}  // namespace capsched
