// Hadoop's floating-point steps for shares and user limits. The rest of the allocator calls these.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "allocator/amounts.hpp"
#include "capsched/allocator_types.hpp"

namespace capsched::alloc {

inline constexpr Amount kMaxAmount = AllocatorSettings::kMaxAmount;

/// A user's dominant share of a label, in fixed point. Hadoop adds these up as floats, so that its sum
/// drifts with the order of events; ours is exact, and a rebuilt allocator arrives at the same one.
using UsageRatio = std::uint64_t;

/// What the user limit of one leaf on one label takes from the configuration.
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

/// A resource calculator. It ignores the types that it does not count, and those of which `total` has none.
class Shares {
 public:
  explicit Shares(const AllocatorSettings& settings);

  [[nodiscard]] std::size_t types() const { return step_.size(); }
  /// The calculator counts this many types, from the first.
  [[nodiscard]] std::size_t counted() const { return counted_; }

  [[nodiscard]] double dominant(const Amounts& amounts, const Amounts& total) const {
    double largest = 0;
    for_types(counted_,
              [&](std::size_t type) { largest = std::max(largest, share_of(amounts[type], total[type])); });
    return largest;
  }
  [[nodiscard]] std::size_t dominant_type(const Amounts& amounts, const Amounts& total) const;
  /// Compares the largest shares, then the second largest, and so on.
  [[nodiscard]] bool less(const Amounts& a, const Amounts& b, const Amounts& total) const;

  /// The type to name when `used` is over `limit`.
  [[nodiscard]] std::size_t exceeding_type(const Amounts& used, const Amounts& limit,
                                           const Amounts& total) const;

  /// Rounds down to multiples of the minimum allocation.
  [[nodiscard]] Amounts whole_steps(const Amounts& amounts) const;

  [[nodiscard]] UsageRatio usage_ratio(const Amounts& used, const Amounts& total) const;
  [[nodiscard]] UserLimitTerms user_limit_terms(const QueueSpec& queue, const Amounts& min,
                                                const Amounts& max, const Amounts& total) const;
  /// A user of weight 1 whose usage is above this gets no further container.
  [[nodiscard]] Amounts user_limit(const UserLimitTerms& terms, const UserLoad& load, float active_weight,
                                   const Amounts& total) const;
  /// That limit for a user of another weight.
  [[nodiscard]] Amounts weighted(const Amounts& limit, float weight) const;
  /// The most that a user's limit can be, whatever runs.
  [[nodiscard]] Amounts highest_user_limit(const UserLimitTerms& terms, float weight) const;

 private:
  static double share_of(Amount amount, Amount total) {
    return total == 0 ? 0 : static_cast<double>(amount) / static_cast<double>(total);
  }
  [[nodiscard]] bool less_by_sorted_shares(const Amounts& a, const Amounts& b, const Amounts& total) const;
  [[nodiscard]] Amounts current_capacity(const UserLimitTerms& terms, UsageRatio sum,
                                         const Amounts& total) const;

  Amounts step_;  // the minimum allocation
  std::size_t counted_;
};

}  // namespace capsched::alloc
