#include "core/hadoop_math.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>

#include "core/limits.hpp"

namespace capsched::hadoop {
namespace {

template <class Whole>
Whole saturate(double value) {
  if (std::isnan(value)) return 0;
  if (value >= static_cast<double>(std::numeric_limits<Whole>::max()))
    return std::numeric_limits<Whole>::max();
  if (value <= static_cast<double>(std::numeric_limits<Whole>::min()))
    return std::numeric_limits<Whole>::min();
  return static_cast<Whole>(value);
}

/// Java's integer division truncates and its sums wrap.
Amount round_up(Amount amount, Amount step) {
  if (step <= 0) return amount;
  const auto padded =
      static_cast<Amount>(static_cast<std::uint64_t>(amount) + static_cast<std::uint64_t>(step - 1));
  return padded / step * step;
}

Resources memory_only(Amount memory) { return {memory, memory > 0 ? 1 : 0}; }

using Shares = std::array<double, limits::kResourceTypes>;

/// Fills in the shares of the resources that the cluster has, largest first, and returns how many.
std::size_t rank_shares(const Resources& resources, const Resources& total, Shares& shares) {
  std::size_t count = 0;
  for (std::size_t type = 0; type < total.size(); ++type) {
    if (total[type] != 0)
      shares.at(count++) = static_cast<double>(resources[type]) / static_cast<double>(total[type]);
  }
  std::sort(shares.begin(), shares.begin() + count, std::greater{});
  return count;
}

double dominant_share(const Resources& resources, const Resources& total) {
  double largest = 0;
  for (std::size_t type = 0; type < total.size(); ++type) {
    if (total[type] != 0)
      largest = std::max(largest, static_cast<double>(resources[type]) / static_cast<double>(total[type]));
  }
  return largest;
}

double remaining_ratio(const ShareBase& base) { return base.remaining / base.parent_min; }

double parent_share(const ShareBase& base) { return base.parent_min / base.label_total; }

}  // namespace

Amount to_long(double value) { return saturate<Amount>(value); }

int to_int(double value) { return saturate<int>(value); }

double round_half_up(double value) {
  const double whole = std::floor(value);
  return static_cast<double>(to_long(value - whole >= 0.5 ? whole + 1 : whole));
}

double min_or_nan(double a, double b) { return std::isnan(b) ? b : std::min(a, b); }

Resources scale(const Resources& resources, float by) {
  Resources scaled = resources;
  for (std::size_t type = 0; type < resources.size(); ++type) {
    scaled.set(type, to_long(static_cast<double>(resources[type]) * by));
  }
  return scaled;
}

Amount shrink(Amount amount, float ratio) { return to_long(static_cast<float>(amount) * ratio); }

float ratio_of(Amount part, Amount whole) { return static_cast<float>(part) / static_cast<float>(whole); }

double absolute_minimum(const ShareBase& base, double amount, float ratio) {
  return std::floor(ratio * remaining_ratio(base) * amount);
}

double percent_minimum(const ShareBase& base, double percent) {
  return std::floor(base.label_total * (parent_share(base) * remaining_ratio(base) * percent / 100));
}

double weight_minimum(const ShareBase& base, double weight, double weight_sum) {
  const double share = weight / weight_sum;
  return round_half_up(share == 1 ? base.remaining
                                  : base.label_total * (parent_share(base) * remaining_ratio(base) * share));
}

double percent_maximum(const ShareBase& base, double percent) {
  return std::floor(base.label_total * (base.parent_max / base.label_total * percent / 100));
}

int applications_for_share(int applications, float share) {
  return to_int(static_cast<float>(applications) * share);
}

int applications_per_user(int applications, float user_limit_percent, float user_limit_factor) {
  return std::min(applications, to_int(static_cast<float>(applications) * (user_limit_percent / 100.0F) *
                                       user_limit_factor));
}

int Measure::compare(const Resources& a, const Resources& b) const {
  if (calculator_ == Calculator::kMemoryOnly)
    return a[kMemory] < b[kMemory] ? -1 : a[kMemory] > b[kMemory] ? 1 : 0;
  if (a == b) return 0;
  if (total_.is_zero()) return static_cast<int>(fits_in(b, a)) - static_cast<int>(fits_in(a, b));
  if (const double lead = dominant_share(a, total_) - dominant_share(b, total_); lead != 0)
    return lead < 0 ? -1 : 1;
  Shares of_a;
  Shares of_b;
  const std::size_t count = rank_shares(a, total_, of_a);
  rank_shares(b, total_, of_b);
  for (std::size_t rank = 0; rank < count; ++rank) {
    if (of_a[rank] != of_b[rank]) return of_a[rank] < of_b[rank] ? -1 : 1;
  }
  return 0;
}

float Measure::divide(const Resources& part, const Resources& whole) const {
  if (calculator_ == Calculator::kDominant)
    return static_cast<float>(dominant_share(part, total_) / dominant_share(whole, total_));
  return part[kMemory] == 0 && whole[kMemory] == 0 ? 0 : ratio_of(part[kMemory], whole[kMemory]);
}

float Measure::fraction(const Resources& part, const Resources& whole) const {
  const float ratio = divide(part, whole);
  return std::isinf(ratio) ? 0 : ratio;
}

Resources Measure::round_down(const Resources& resources, const Resources& step) const {
  Resources rounded = resources;
  for (std::size_t type = 0; type < resources.size(); ++type) {
    if (step[type] > 0) rounded.set(type, resources[type] / step[type] * step[type]);
  }
  return calculator_ == Calculator::kMemoryOnly ? memory_only(rounded[kMemory]) : rounded;
}

Resources Measure::scale_and_round_up(const Resources& resources, float by, const Resources& step) const {
  const auto product = [&](std::size_t type) { return static_cast<double>(resources[type]) * by; };
  if (calculator_ == Calculator::kMemoryOnly)
    return memory_only(round_up(to_long(product(kMemory) + 0.5), step[kMemory]));
  Resources scaled = resources;
  for (std::size_t type = 0; type < resources.size(); ++type) {
    scaled.set(type, round_up(to_long(std::ceil(static_cast<float>(product(type)))), step[type]));
  }
  return scaled;
}

}  // namespace capsched::hadoop
