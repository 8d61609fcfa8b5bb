#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace capsched::test {
namespace {

Outcome show_example(const std::string& name) {
  return run({"show", example(name), "--cluster", example(name) + "/cluster.json", "--strict"});
}

void expect_clean_with_row(const std::string& name, const std::string& row) {
  const Outcome outcome = show_example(name);
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, testing::ContainsRegex(row));
}

TEST(Examples, Percentages) {
  expect_clean_with_row("percentages", "default +30% +384 GiB +96 +640 GiB +160 ");
}

TEST(Examples, Weights) { expect_clean_with_row("weights", "etl +3w +640 GiB +160 "); }

TEST(Examples, AbsoluteWithGpus) {
  expect_clean_with_row("absolute-gpus", "serving .* 512 GiB +64 +8 +768 GiB +96 +12 ");
}

TEST(Examples, MixedVectorsWithLabels) {
  expect_clean_with_row("mixed-labels", "nightly +100% +1536 GiB +96 ");
}

TEST(Examples, OneOfEachWarning) {
  const Outcome outcome = show_example("warnings");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, testing::HasSubstr("starts with this configuration; 6 warnings,"));
  for (const char* code :
       {"[QUEUE_ZERO_RESOURCE]", "[QUEUE_OVERUTILIZED]", "[QUEUE_EXCEEDS_MAX_RESOURCE]",
        "[QUEUE_MAX_RESOURCE_EXCEEDS_PARENT]", "[BRANCH_UNDERUTILIZED]", "[BRANCH_DOWNSCALED]"}) {
    EXPECT_THAT(outcome.out, testing::HasSubstr(code));
  }
}

}  // namespace
}  // namespace capsched::test
