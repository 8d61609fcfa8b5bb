#include "core/user_limit.hpp"

#include <cmath>

namespace capsched {
namespace {

// Java's cast to long, but stopping where sums of Amounts are still safe.
Amount truncated(double number) {
  if (std::abs(number) < static_cast<double>(kMaxAmount)) [[likely]]
    return static_cast<Amount>(number);
  return std::clamp(hadoop::to_long(number), -kMaxAmount, kMaxAmount);
}

Amount percent_of(Amount amount, float percent) {
  const double product = static_cast<double>(amount) * percent;
  return product < static_cast<double>(kMaxAmount) ? (truncated(product) + 99) / 100
                                                   : truncated(product / 100);
}

// The guarantee or, once the users have consumed that, one allocation more than they have.
Amounts current_capacity(const ResourceCalculator& calculator, const UserLimitTerms& terms, UsageRatio sum,
                         const Amounts& total) {
  const auto ratio = static_cast<float>(static_cast<double>(sum) * (1 / kWholeUsageRatio));
  Amounts consumed(calculator.types());
  for (std::size_t type = 0; type < calculator.counted(); ++type)
    consumed[type] = std::min(calculator.multiply_and_round_up(total[type], ratio, type), kMaxAmount);
  if (calculator.less(consumed, terms.guarantee, total)) return terms.guarantee;
  consumed.add(calculator.minimum_allocation());
  return consumed;
}

[[gnu::always_inline]] inline Amounts rounded_up(const ResourceCalculator& calculator, const Amounts& limit) {
  Amounts rounded(calculator.types());
  for_types(calculator.counted(),
            [&](std::size_t type) { rounded[type] = calculator.round_up(limit[type], type); });
  return rounded;
}

Amounts multiplied(const ResourceCalculator& calculator, const Amounts& amounts, float by) {
  Amounts product(calculator.types());
  for (std::size_t type = 0; type < calculator.counted(); ++type)
    product[type] = truncated(static_cast<double>(amounts[type]) * by);
  return product;
}

/// An even share of `shared`, or minimum-user-limit-percent of the capacity if that is more, up to the
/// ceiling.
[[gnu::always_inline]] inline Amounts limit_of(const ResourceCalculator& calculator,
                                               const UserLimitTerms& terms, Amounts capacity,
                                               const Amounts& shared, float weight, const Amounts& total) {
  Amounts& least = capacity;
  Amounts even(calculator.types());
  for (std::size_t type = 0; type < calculator.counted(); ++type) {
    least[type] = percent_of(least[type], terms.minimum_percent);
    if (weight != 0)
      even[type] = std::min(hadoop::ceil_to_long(static_cast<float>(shared[type]) / weight), kMaxAmount);
  }
  const Amounts& share = calculator.greater(even, least, total);
  return rounded_up(calculator, calculator.lesser(share, terms.ceiling, total));
}

}  // namespace

bool is_factor_lifted(const UserLimitSettings& settings, const Amounts& min) {
  return settings.is_unlimited() || (settings.may_lift_factor && min == Amounts(min.size()));
}

UserLimitTerms user_limit_terms(const ResourceCalculator& calculator, const UserLimitSettings& settings,
                                const Amounts& min, const Amounts& max, const Amounts& total) {
  const Amounts& guarantee = calculator.greater(min, calculator.minimum_allocation(), total);
  UserLimitTerms terms{guarantee,
                       is_factor_lifted(settings, min) ? calculator.round_down(max)
                                                       : multiplied(calculator, guarantee, settings.factor),
                       settings.minimum_percent};
  if (terms.minimum_percent == 100) {
    // The limit is then the ceiling, or at least the guarantee.
    constexpr double kRoundingMargin = 1 - 1e-5;
    const double least = std::min(
        {calculator.dominant_share(guarantee, total), calculator.dominant_share(terms.ceiling, total), 1.0});
    terms.surely_within = static_cast<UsageRatio>(least * kRoundingMargin * kWholeUsageRatio);
  }
  return terms;
}

[[gnu::flatten]] Amounts compute_user_limit(const ResourceCalculator& calculator, const UserLimitTerms& terms,
                                            const UserLoad& load, float active_weight, const Amounts& total) {
  Amounts wanted = load.active_used;
  wanted.add(calculator.minimum_allocation());
  return limit_of(calculator, terms, current_capacity(calculator, terms, load.ratio_sum, total), wanted,
                  active_weight, total);
}

Amounts compute_limit_for_all_users(const ResourceCalculator& calculator, const UserLimitTerms& terms,
                                    UsageRatio ratio_sum, float all_weight, const Amounts& total) {
  const Amounts capacity = current_capacity(calculator, terms, ratio_sum, total);
  return limit_of(calculator, terms, capacity, capacity, all_weight, total);
}

Amounts weighted_user_limit(const ResourceCalculator& calculator, const Amounts& limit, float weight) {
  return weight == 1 ? limit : calculator.round_down(multiplied(calculator, limit, weight));
}

Amounts highest_user_limit(const ResourceCalculator& calculator, const UserLimitTerms& terms, float weight) {
  return weighted_user_limit(calculator, rounded_up(calculator, terms.ceiling), weight);
}

}  // namespace capsched
