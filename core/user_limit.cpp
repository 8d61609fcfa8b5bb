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

Amounts compute_user_limit(const ResourceCalculator& calculator, const UserLimitTerms& terms,
                           const UserLoad& load, float active_weight, const Amounts& total) {
  Amounts least = current_capacity(calculator, terms, load.ratio_sum, total);
  Amounts even(calculator.types());
  for (std::size_t type = 0; type < calculator.counted(); ++type) {
    least[type] = percent_of(least[type], terms.minimum_percent);
    if (active_weight == 0) continue;
    const auto wanted = static_cast<float>(load.active_used[type] + calculator.minimum_allocation()[type]);
    even[type] = std::min(hadoop::ceil_to_long(wanted / active_weight), kMaxAmount);
  }
  const Amounts& share = calculator.greater(even, least, total);
  return rounded_up(calculator, calculator.lesser(share, terms.ceiling, total));
}

Amounts weighted_user_limit(const ResourceCalculator& calculator, const Amounts& limit, float weight) {
  return weight == 1 ? limit : calculator.round_down(multiplied(calculator, limit, weight));
}

Amounts highest_user_limit(const ResourceCalculator& calculator, const UserLimitTerms& terms, float weight) {
  return weighted_user_limit(calculator, rounded_up(calculator, terms.ceiling), weight);
}

}  // namespace capsched
