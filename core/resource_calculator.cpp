#include "core/resource_calculator.hpp"

#include <array>
#include <cmath>

#include "core/limits.hpp"

namespace capsched {

Amounts ResourceCalculator::amounts(const Resources& resources) const {
  Amounts made(types());
  for (std::size_t type = 0; type < types(); ++type)
    made[type] = std::clamp(resources[type], -kMaxAmount, kMaxAmount);
  return made;
}

Resources ResourceCalculator::counted_part(const Resources& resources) const {
  return Resources(resources.amounts().first(std::min(counted_, resources.size())));
}

std::optional<std::size_t> ResourceCalculator::excess_type(const Resources& ask,
                                                           const Resources& room) const {
  for (std::size_t type = 0; type < counted_; ++type) {
    if (ask[type] > room[type]) return type;
  }
  return std::nullopt;
}

std::size_t ResourceCalculator::dominant_type(const Amounts& amounts, const Amounts& total) const {
  std::size_t largest = kMemory;
  for (std::size_t type = 1; type < counted_; ++type) {
    if (share_of(amounts[type], total[type]) > share_of(amounts[largest], total[largest])) largest = type;
  }
  return largest;
}

std::size_t ResourceCalculator::exceeding_type(const Amounts& used, const Amounts& limit,
                                               const Amounts& total) const {
  std::size_t type = dominant_type(used, total);
  // With equal dominant shares, another resource has decided.
  for (std::size_t other = 0; other < counted_ && used[type] <= limit[type]; ++other) type = other;
  return type;
}

template <ResourceVector Vector>
bool ResourceCalculator::less_in_shares(const Vector& a, const Vector& b, const Vector& total) const {
  for (std::size_t type = 0; needs_every_type_ && type < counted_; ++type) {
    if (total[type] == 0) return less_on_empty_cluster(a, b, total);
  }
  // A pair that is ordered resource by resource takes no division.
  bool some_less = false;
  bool some_more = false;
  for_types(counted_, [&](std::size_t type) {
    if (total[type] == 0) return;
    some_less |= a[type] < b[type];
    some_more |= a[type] > b[type];
  });
  if (some_less != some_more) return some_less;
  if (!some_less) return total[kMemory] == 0 && less_on_empty_cluster(a, b, total);
  const double of_a = dominant_share(a, total);
  const double of_b = dominant_share(b, total);
  return of_a != of_b ? of_a < of_b : less_in_sorted_shares(a, b, total);
}

template <ResourceVector Vector>
bool ResourceCalculator::less_on_empty_cluster(const Vector& a, const Vector& b, const Vector& total) const {
  for (std::size_t type = 0; type < counted_; ++type) {
    if ((total[type] != 0 && !needs_every_type_) || a[type] > b[type]) return false;
  }
  return a != b;
}

template <ResourceVector Vector>
bool ResourceCalculator::less_in_sorted_shares(const Vector& a, const Vector& b, const Vector& total) const {
  using Sorted = std::array<double, limits::kResourceTypes>;
  const auto sort = [&](const Vector& amounts, Sorted& shares) {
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

template bool ResourceCalculator::less_in_shares(const Amounts&, const Amounts&, const Amounts&) const;
template bool ResourceCalculator::less_in_shares(const Resources&, const Resources&, const Resources&) const;

float ResourceCalculator::fraction(const Resources& part, const Resources& whole,
                                   const Resources& total) const {
  const float ratio = divide(part, whole, total);
  return std::isinf(ratio) ? 0 : ratio;
}

/// `made` lends its storage, which is cheaper than a new vector.
template <class AmountOfType>
Resources ResourceCalculator::as_reported(Resources made, AmountOfType amount_of) const {
  for (std::size_t type = 0; type < types(); ++type) made.set(type, type < counted_ ? amount_of(type) : 0);
  if (!counts(kVcores) && made[kMemory] > 0) made.set(kVcores, 1);
  return made;
}

Amounts ResourceCalculator::round_down(const Amounts& amounts) const {
  Amounts rounded(types());
  for (std::size_t type = 0; type < counted_; ++type)
    rounded[type] = hadoop::round_down(std::clamp(amounts[type], -kMaxAmount, kMaxAmount), step_[type]);
  return rounded;
}

Resources ResourceCalculator::round_down(const Resources& resources) const {
  return as_reported(resources,
                     [&](std::size_t type) { return hadoop::round_down(resources[type], step_[type]); });
}

Resources ResourceCalculator::multiply_and_round_up(const Resources& resources, float by) const {
  return as_reported(resources,
                     [&](std::size_t type) { return multiply_and_round_up(resources[type], by, type); });
}

Resources ResourceCalculator::normalize(const Resources& size, const Resources& most) const {
  return as_reported(size, [&](std::size_t type) {
    const Amount step = step_[type];
    const Amount amount = std::min(std::max(size[type], step), most[type]);
    const Amount missing = step > 0 ? (step - amount % step) % step : 0;
    return amount + std::min(missing, most[type] - amount);
  });
}

}  // namespace capsched
