// Hadoop's user limit: how much of one leaf, on one label, a user may hold and still get a container.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/resource_calculator.hpp"

namespace capsched {

/// A user's dominant share of a label, in fixed point. Hadoop adds these up as floats, so that its sum
/// drifts with the order of events; ours is exact, and a rebuilt allocator arrives at the same one.
using UsageRatio = std::uint64_t;
inline constexpr double kWholeUsageRatio = 0x1p44;

struct UserLimitSettings {
  float minimum_percent = 100;  ///< minimum-user-limit-percent
  float factor = 1;             ///< user-limit-factor
  /// From Hadoop 3.4, a factor of -1 or a guarantee of 0 lets a user grow to the queue's max.
  bool may_lift_factor = true;

  [[nodiscard]] bool is_unlimited() const { return may_lift_factor && factor == -1; }
};

/// What the limit takes from the configuration.
struct UserLimitTerms {
  Amounts guarantee;  ///< the queue's min, or one minimum allocation if that is more
  Amounts ceiling;    ///< what user-limit-factor allows
  float minimum_percent = 100;
  /// A user of weight 1 whose ratio is below this is within the limit, whatever the others do. 0 if none is
  /// known.
  UsageRatio surely_within = 0;
};

/// What it takes from the running state. A user is active while it asks for something.
struct UserLoad {
  UsageRatio ratio_sum = 0;  ///< over all users
  Amounts active_used;
};

// Below, `total` is the label's.

[[nodiscard]] inline UsageRatio usage_ratio(const ResourceCalculator& calculator, const Amounts& used,
                                            const Amounts& total) {
  // Only adoption takes a user past the label's total. The bound keeps the sum of ratios in range.
  constexpr float kMaxRatio = 16;
  float ratio = 0;
  // Of a total of 0, some is infinite, and none is a NaN, which std::max passes over.
  for_types(calculator.counted(), [&](std::size_t type) {
    ratio = std::max(ratio, static_cast<float>(used[type]) / static_cast<float>(total[type]));
  });
  return static_cast<std::int64_t>(std::min(ratio, kMaxRatio) * kWholeUsageRatio);
}

/// Whether user-limit-factor has no say in a leaf that is guaranteed `min`, so that the ceiling is its max.
[[nodiscard]] bool is_factor_lifted(const UserLimitSettings& settings, const Amounts& min);
[[nodiscard]] UserLimitTerms user_limit_terms(const ResourceCalculator& calculator,
                                              const UserLimitSettings& settings, const Amounts& min,
                                              const Amounts& max, const Amounts& total);
/// A user of weight 1 whose usage is above this gets no further container. `active_weight` is the sum of the
/// active users' weights.
[[nodiscard]] Amounts compute_user_limit(const ResourceCalculator& calculator, const UserLimitTerms& terms,
                                         const UserLoad& load, float active_weight, const Amounts& total);
/// The limit that intra-queue preemption goes by: the leaf's capacity is shared among all its users, whether
/// or not they are active.
[[nodiscard]] Amounts compute_limit_for_all_users(const ResourceCalculator& calculator,
                                                  const UserLimitTerms& terms, UsageRatio ratio_sum,
                                                  float all_weight, const Amounts& total);
/// Either limit for a user of another weight.
[[nodiscard]] Amounts weighted_user_limit(const ResourceCalculator& calculator, const Amounts& limit,
                                          float weight);
/// The most that a user's limit can be, whatever runs.
[[nodiscard]] Amounts highest_user_limit(const ResourceCalculator& calculator, const UserLimitTerms& terms,
                                         float weight);

}  // namespace capsched
