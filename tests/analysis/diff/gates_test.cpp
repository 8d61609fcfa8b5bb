#include "analysis/diff/gates.hpp"

#include <gmock/gmock.h>

#include "tests/analysis/diff/comparison.hpp"
#include "tests/input_errors.hpp"

namespace capsched::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> losses_above(double most, const Comparison& compared) {
  return summaries(diff::excessive_losses(compared.changes, most, Comparison::side(compared.before),
                                          Comparison::side(compared.after)),
                   Severity::kWarning);
}

Diagnostic warning_on(const char* queue, const char* code = "QUEUE_ZERO_RESOURCE") {
  return {.severity = Severity::kWarning, .code = code, .queue = queue};
}

TEST(MaxLoss, IsAPercentageFrom0To100) {
  EXPECT_EQ(diff::parse_loss("10%"), 0.1);
  EXPECT_EQ(diff::parse_loss(" 12.5 "), 0.125);
  EXPECT_EQ(diff::parse_loss("0"), 0);
  EXPECT_EQ(diff::parse_loss("100%"), 1);
  for (const char* text : {"", "%", ".", "-5", "100.1", "1e1", "NaN", "1.2.3", "10%%", "ten"})
    EXPECT_THAT(input_error_of([&] { return diff::parse_loss(text); }), HasSubstr("BAD_INPUT")) << text;
}

TEST(MaxLoss, PassesALossOfExactlyTheLimit) {
  const Comparison tenth = after_setting({{"root.a.capacity", "54"}, {"root.b.capacity", "46"}});
  EXPECT_THAT(losses_above(0.1, tenth), IsEmpty());
  EXPECT_THAT(losses_above(0.0999, tenth), ElementsAre("GUARANTEE_LOSS root.a"));
}

TEST(MaxLoss, ARemovedQueueLosesEverything) {
  const Comparison removed(kSixtyForty, {{"root.queues", "a"}, {"root.a.capacity", "100"}});
  EXPECT_THAT(losses_above(0.99, removed), ElementsAre("GUARANTEE_LOSS root.b"));
  EXPECT_THAT(losses_above(1, removed), IsEmpty());
}

TEST(MaxLoss, CountsVcoresOnlyUnderTheDominantCalculator) {
  const auto on_half_the_vcores = [](const Keys& keys) {
    return losses_above(0.1, Comparison({keys, kHundredGiB}, {keys, {102400, 50}}));
  };
  EXPECT_THAT(on_half_the_vcores(kSixtyForty), IsEmpty());
  EXPECT_THAT(on_half_the_vcores(with(kSixtyForty, {kDominant})),
              ElementsAre("GUARANTEE_LOSS root", "GUARANTEE_LOSS root.a", "GUARANTEE_LOSS root.b"));
}

TEST(KnownWarnings, BecomeNotesEvenOnAnotherLine) {
  Diagnostics found{warning_on("root.a"), warning_on("root.b")};
  found[0].where.line = 9;
  diff::demote_known_warnings(found, {warning_on("root.a")});
  EXPECT_THAT(summaries(found, Severity::kNote), ElementsAre("QUEUE_ZERO_RESOURCE root.a"));
  EXPECT_THAT(summaries(found, Severity::kWarning), ElementsAre("QUEUE_ZERO_RESOURCE root.b"));
}

TEST(KnownWarnings, EachExcusesOnlyOne) {
  Diagnostics found{warning_on("root.a"), warning_on("root.a")};
  diff::demote_known_warnings(found, {warning_on("root.a")});
  EXPECT_THAT(summaries(found, Severity::kWarning), ElementsAre("QUEUE_ZERO_RESOURCE root.a"));
}

TEST(KnownWarnings, AnotherSchedulerStaysAWarning) {
  Diagnostics found{warning_on("", "OTHER_SCHEDULER")};
  diff::demote_known_warnings(found, {warning_on("", "OTHER_SCHEDULER")});
  EXPECT_EQ(found[0].severity, Severity::kWarning);
}

}  // namespace
}  // namespace capsched::test
