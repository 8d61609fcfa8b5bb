#include "allocator/shares.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace capsched::alloc {
namespace {

constexpr double kRatioUnit = 0x1p44;
// Only adoption takes a user past the label's total. The bound keeps the sum of ratios in range.
constexpr float kMaxRatio = 16;

// Java's cast to long, but stopping where our sums are still safe.
Amount truncated(double number) {
  if (std::abs(number) < static_cast<double>(kMaxAmount)) [[likely]]
    return static_cast<Amount>(number);
  return std::isnan(number) ? 0 : number < 0 ? -kMaxAmount : kMaxAmount;
}

Amount ceiling_of(double number) {
  const Amount whole = truncated(number);
  return static_cast<double>(whole) < number ? whole + 1 : whole;
}

Amount round_down(Amount amount, Amount step) {
  if (step <= 1) return amount;
  const bool power_of_two = (step & (step - 1)) == 0;
  return power_of_two && amount >= 0 ? amount & -step : amount / step * step;
}

Amount round_up(Amount amount, Amount step) {
  return step <= 1 ? amount : round_down(amount + step - 1, step);
}

Amount percent_of(Amount amount, float percent) {
  const double product = static_cast<double>(amount) * percent;
  return product < static_cast<double>(kMaxAmount) ? (truncated(product) + 99) / 100
                                                   : truncated(product / 100);
}

}  // namespace

Shares::Shares(const AllocatorSettings& settings)
    : step_(settings.minimum_allocation, settings.resource_types),
      counted_(settings.calculator == Calculator::kDominant ? settings.resource_types : 1) {}

std::size_t Shares::dominant_type(const Amounts& amounts, const Amounts& total) const {
  std::size_t largest = kMemory;
  for (std::size_t type = 1; type < counted_; ++type) {
    if (share_of(amounts[type], total[type]) > share_of(amounts[largest], total[largest])) largest = type;
  }
  return largest;
}

std::size_t Shares::exceeding_type(const Amounts& used, const Amounts& limit, const Amounts& total) const {
  std::size_t type = dominant_type(used, total);
  // With equal dominant shares, another resource has decided.
  for (std::size_t other = 0; other < counted_ && used[type] <= limit[type]; ++other) type = other;
  return type;
}

bool Shares::less(const Amounts& a, const Amounts& b, const Amounts& total) const {
  bool some_less = false;
  bool some_more = false;
  for_types(counted_, [&](std::size_t type) {
    if (total[type] == 0) return;
    some_less |= a[type] < b[type];
    some_more |= a[type] > b[type];
  });
  if (!some_less || !some_more) return some_less;
  const double of_a = dominant(a, total);
  const double of_b = dominant(b, total);
  return of_a != of_b ? of_a < of_b : less_by_sorted_shares(a, b, total);
}

bool Shares::less_by_sorted_shares(const Amounts& a, const Amounts& b, const Amounts& total) const {
  using Sorted = std::array<double, AllocatorSettings::kMaxResourceTypes>;
  const auto sort = [&](const Amounts& amounts, Sorted& shares) {
    for (std::size_t type = 0; type < counted_; ++type) {
      const double share = share_of(amounts[type], total[type]);
      std::size_t hole = type;
      for (; hole > 0 && shares[hole - 1] < share; --hole) shares[hole] = shares[hole - 1];
      shares[hole] = share;
    }
  };
  Sorted of_a;
  Sorted of_b;
  sort(a, of_a);
  sort(b, of_b);
  return std::lexicographical_compare(of_a.begin(), of_a.begin() + counted_, of_b.begin(),
                                      of_b.begin() + counted_);
}

Amounts Shares::whole_steps(const Amounts& amounts) const {
  Amounts rounded(types());
  for (std::size_t type = 0; type < counted_; ++type)
    rounded[type] = round_down(std::clamp(amounts[type], -kMaxAmount, kMaxAmount), step_[type]);
  return rounded;
}

UsageRatio Shares::usage_ratio(const Amounts& used, const Amounts& total) const {
  float ratio = 0;
  // Of a total of 0, some is infinite, and none is a NaN, which std::max passes over.
  for_types(counted_, [&](std::size_t type) {
    ratio = std::max(ratio, static_cast<float>(used[type]) / static_cast<float>(total[type]));
  });
  return static_cast<std::int64_t>(std::min(ratio, kMaxRatio) * kRatioUnit);
}

UserLimitTerms Shares::user_limit_terms(const QueueSpec& queue, const Amounts& min, const Amounts& max,
                                        const Amounts& total) const {
  UserLimitTerms terms{less(min, step_, total) ? step_ : min, Amounts(types()),
                       queue.minimum_user_limit_percent};
  const bool up_to_max = queue.user_limit_factor == -1 || min == Amounts(types());
  for (std::size_t type = 0; type < counted_; ++type) {
    terms.ceiling[type] =
        up_to_max ? round_down(max[type], step_[type])
                  : truncated(static_cast<double>(terms.guarantee[type]) * queue.user_limit_factor);
  }
  if (terms.minimum_percent == 100) {
    // The limit is then the ceiling, or at least the guarantee.
    constexpr double kRoundingMargin = 1 - 1e-5;
    const double least = std::min({dominant(terms.guarantee, total), dominant(terms.ceiling, total), 1.0});
    terms.surely_within = static_cast<UsageRatio>(least * kRoundingMargin * kRatioUnit);
  }
  return terms;
}

// The guarantee or, once the users have consumed that, one allocation more than they have.
Amounts Shares::current_capacity(const UserLimitTerms& terms, UsageRatio sum, const Amounts& total) const {
  const auto ratio = static_cast<float>(static_cast<double>(sum) * (1 / kRatioUnit));
  Amounts consumed(types());
  for (std::size_t type = 0; type < counted_; ++type) {
    const double product = static_cast<double>(total[type]) * ratio;
    // Hadoop's two calculators round this differently.
    const Amount whole = counted_ == 1 ? truncated(product + 0.5) : ceiling_of(static_cast<float>(product));
    consumed[type] = round_up(whole, step_[type]);
  }
  if (less(consumed, terms.guarantee, total)) return terms.guarantee;
  consumed.add(step_);
  return consumed;
}

Amounts Shares::user_limit(const UserLimitTerms& terms, const UserLoad& load, float active_weight,
                           const Amounts& total) const {
  Amounts least = current_capacity(terms, load.ratio_sum, total);
  Amounts even(types());
  for (std::size_t type = 0; type < counted_; ++type) {
    least[type] = percent_of(least[type], terms.minimum_percent);
    if (active_weight == 0) continue;
    even[type] = ceiling_of(static_cast<float>(load.active_used[type] + step_[type]) / active_weight);
  }
  const Amounts& share = less(even, least, total) ? least : even;
  Amounts limit = less(terms.ceiling, share, total) ? terms.ceiling : share;
  for (std::size_t type = 0; type < counted_; ++type) limit[type] = round_up(limit[type], step_[type]);
  return limit;
}

Amounts Shares::weighted(const Amounts& limit, float weight) const {
  if (weight == 1) return limit;
  Amounts product(types());
  for (std::size_t type = 0; type < counted_; ++type)
    product[type] = truncated(static_cast<double>(limit[type]) * weight);
  return whole_steps(product);
}

Amounts Shares::highest_user_limit(const UserLimitTerms& terms, float weight) const {
  Amounts limit = terms.ceiling;
  for (std::size_t type = 0; type < counted_; ++type) limit[type] = round_up(limit[type], step_[type]);
  return weighted(limit, weight);
}

}  // namespace capsched::alloc
