// Hadoop's arithmetic, float and double steps included. Every figure that we report is rounded here.
#pragma once

#include <cmath>
#include <cstdint>

#include "capsched/resources.hpp"

namespace capsched::hadoop {

// Java's casts and library calls: NaN becomes 0 or spreads, and the rest saturates.
[[nodiscard]] inline Amount to_long(double value) {
  if (std::abs(value) < 0x1p63) [[likely]]
    return static_cast<Amount>(value);
  return std::isnan(value) ? 0 : value < 0 ? -kUnlimited - 1 : kUnlimited;
}
[[nodiscard]] inline Amount ceil_to_long(double value) {
  const Amount whole = to_long(value);
  return static_cast<double>(whole) < value && whole != kUnlimited ? whole + 1 : whole;
}
[[nodiscard]] int to_int(double value);
[[nodiscard]] double round_half_up(double value);
[[nodiscard]] double min_or_nan(double a, double b);

// To a multiple of `step`, if that is positive. Java's integer division truncates and its sums wrap.
[[nodiscard]] inline Amount round_down(Amount amount, Amount step) {
  if (step <= 1) return amount;
  const bool power_of_two = (step & (step - 1)) == 0;
  return power_of_two && amount >= 0 ? amount & -step : amount / step * step;
}
[[nodiscard]] inline Amount round_up(Amount amount, Amount step) {
  return step <= 1 ? amount
                   : round_down(static_cast<Amount>(static_cast<std::uint64_t>(amount) + (step - 1)), step);
}

/// Each amount times a float, in double, cut to a whole number.
[[nodiscard]] Resources scale(const Resources& resources, float by);
/// An absolute amount times the ratio that shrinks it, all in float: past 2^24 even a ratio of 1 rounds.
[[nodiscard]] Amount shrink(Amount amount, float ratio);
[[nodiscard]] float ratio_of(Amount part, Amount whole);

/// What a child's share is taken of, outside legacy mode. Hadoop goes through fractions of the label's
/// total and back, which is where a unit gets lost, and where an empty parent gives NaN.
struct ShareBase {
  double label_total;
  double parent_min;
  double parent_max;
  double remaining;  ///< of parent_min, after the earlier kinds of capacity
};
[[nodiscard]] double absolute_minimum(const ShareBase& base, double amount, float ratio);
[[nodiscard]] double percent_minimum(const ShareBase& base, double percent);
[[nodiscard]] double weight_minimum(const ShareBase& base, double weight, double weight_sum);
[[nodiscard]] double percent_maximum(const ShareBase& base, double percent);

}  // namespace capsched::hadoop
