// Hadoop's arithmetic, float and double steps included. Every figure that we report is rounded here.
#pragma once

#include <cstdint>

#include "capsched/resources.hpp"

namespace capsched::hadoop {

// Java's casts and library calls: NaN becomes 0 or spreads, and the rest saturates.
[[nodiscard]] Amount to_long(double value);
[[nodiscard]] int to_int(double value);
[[nodiscard]] double round_half_up(double value);
[[nodiscard]] double min_or_nan(double a, double b);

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

/// maximum-applications for a share of the cluster, and for one user of a queue.
[[nodiscard]] int applications_for_share(int applications, float share);
[[nodiscard]] int applications_per_user(int applications, float user_limit_percent, float user_limit_factor);

/// Compares and rounds vectors as a resource calculator does, against one cluster total.
class Measure {
 public:
  /// `total` must outlive this.
  Measure(Calculator calculator, const Resources& total) : calculator_(calculator), total_(total) {}

  /// Negative, 0 or positive. The dominant calculator compares shares of the total, largest first. On
  /// an empty cluster it calls two vectors equal unless one is at least the other in everything.
  [[nodiscard]] int compare(const Resources& a, const Resources& b) const;
  /// One of the two, whole: never a mixture.
  [[nodiscard]] const Resources& lesser(const Resources& a, const Resources& b) const {
    return compare(a, b) <= 0 ? a : b;
  }
  /// The ratio of their dominant shares; possibly infinite or NaN.
  [[nodiscard]] float divide(const Resources& part, const Resources& whole) const;
  /// The same with 0 in place of infinity.
  [[nodiscard]] float fraction(const Resources& part, const Resources& whole) const;

  // To multiples of `step`. The memory-only calculator gives 1 vcore with any memory, and nothing else.
  [[nodiscard]] Resources round_down(const Resources& resources, const Resources& step) const;
  [[nodiscard]] Resources scale_and_round_up(const Resources& resources, float by,
                                             const Resources& step) const;

 private:
  Calculator calculator_;
  const Resources& total_;
};

}  // namespace capsched::hadoop
