// Hadoop's two resource calculators: which resources count, and how vectors of them compare and round.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>

#include "capsched/resources.hpp"
#include "core/amounts.hpp"
#include "core/hadoop_math.hpp"

namespace capsched {

template <class Vector>
concept ResourceVector = std::same_as<Vector, Resources> || std::same_as<Vector, Amounts>;

/// It ignores the types that it does not count and, in shares of a `total`, those of which that has none.
/// The float and double steps are Hadoop's.
class ResourceCalculator {
 public:
  ResourceCalculator() = default;
  ResourceCalculator(Calculator kind, const Resources& minimum_allocation, std::size_t types)
      : kind_(kind), counted_(kind == Calculator::kDominant ? types : 1), step_(minimum_allocation, types) {}

  /// As in Hadoop 3.1: a `total` that lacks any type is taken for an empty cluster's.
  void need_every_type() { needs_every_type_ = true; }

  [[nodiscard]] Calculator kind() const { return kind_; }
  [[nodiscard]] const Amounts& minimum_allocation() const { return step_; }
  [[nodiscard]] std::size_t types() const { return step_.size(); }
  /// Of every type, cut to the range that Amounts have.
  [[nodiscard]] Amounts amounts(const Resources& resources) const;

  // Which resources count.

  /// It counts this many types, from the first.
  [[nodiscard]] std::size_t counted() const { return counted_; }
  [[nodiscard]] bool counts(std::size_t type) const {
    return type == kMemory || kind_ == Calculator::kDominant;
  }
  /// With 0 of every other type.
  [[nodiscard]] Resources counted_part(const Resources& resources) const;
  /// The first type of which `ask` has more than `room`.
  [[nodiscard]] std::optional<std::size_t> excess_type(const Resources& ask, const Resources& room) const;
  [[nodiscard]] bool fits_in(const Resources& ask, const Resources& room) const {
    return !excess_type(ask, room);
  }

  // Shares of a total.

  template <ResourceVector Vector>
  [[nodiscard, gnu::flatten]] double dominant_share(const Vector& amounts, const Vector& total) const {
    return dominant_share(amounts, total, counted_);
  }
  /// For a caller that knows counted(), perhaps as a constant.
  template <ResourceVector Vector>
  [[nodiscard, gnu::always_inline]] static double dominant_share(const Vector& amounts, const Vector& total,
                                                                 std::size_t counted) {
    double largest = 0;
    for_types(counted,
              [&](std::size_t type) { largest = std::max(largest, share_of(amounts[type], total[type])); });
    return largest;
  }
  [[nodiscard]] std::size_t dominant_type(const Amounts& amounts, const Amounts& total) const;
  /// The type to name when `limit` is less() than `used`.
  [[nodiscard]] std::size_t exceeding_type(const Amounts& used, const Amounts& limit,
                                           const Amounts& total) const;

  /// Compares the largest shares, then the second largest, and so on. On an empty cluster a vector is less
  /// only if it has more of nothing.
  template <ResourceVector Vector>
  [[nodiscard]] bool less(const Vector& a, const Vector& b, const Vector& total) const {
    if (counted_ == 1) return a[kMemory] < b[kMemory];
    // Most pairs have only memory and vcores, and are ordered alike in both.
    if (counted_ == 2 && total[kMemory] > 0 && total[kVcores] > 0) {
      if (a[kMemory] >= b[kMemory] && a[kVcores] >= b[kVcores]) return false;
      if (a[kMemory] <= b[kMemory] && a[kVcores] <= b[kVcores]) return true;
    }
    return less_in_shares(a, b, total);
  }
  /// One of the two, whole: never a mixture. Of equals, the first.
  template <ResourceVector Vector>
  [[nodiscard]] const Vector& lesser(const Vector& a, const Vector& b, const Vector& total) const {
    return less(b, a, total) ? b : a;
  }
  template <ResourceVector Vector>
  [[nodiscard]] const Vector& greater(const Vector& a, const Vector& b, const Vector& total) const {
    return less(a, b, total) ? b : a;
  }

  /// The ratio of their dominant shares; possibly infinite or NaN.
  template <ResourceVector Vector>
  [[nodiscard]] float divide(const Vector& part, const Vector& whole, const Vector& total) const {
    if (kind_ == Calculator::kDominant)
      return static_cast<float>(dominant_share(part, total) / dominant_share(whole, total));
    return part[kMemory] == 0 && whole[kMemory] == 0 ? 0 : hadoop::ratio_of(part[kMemory], whole[kMemory]);
  }
  /// The same with 0 in place of infinity.
  [[nodiscard]] float fraction(const Resources& part, const Resources& whole, const Resources& total) const;

  // Rounding to multiples of the minimum allocation. Amounts come back with 0 of the types that are not
  // counted. Resources come back as Hadoop reports them: the memory-only calculator adds 1 vcore to any
  // memory.

  [[nodiscard]] Amounts round_down(const Amounts& amounts) const;
  [[nodiscard]] Resources round_down(const Resources& resources) const;
  [[nodiscard]] Amount round_up(Amount amount, std::size_t type) const {
    return hadoop::round_up(amount, step_[type]);
  }
  [[nodiscard]] Amount multiply_and_round_up(Amount amount, float by, std::size_t type) const {
    const double product = static_cast<double>(amount) * by;
    return round_up(
        counted_ == 1 ? hadoop::to_long(product + 0.5) : hadoop::ceil_to_long(static_cast<float>(product)),
        type);
  }
  [[nodiscard]] Resources multiply_and_round_up(const Resources& resources, float by) const;
  /// The container that a request for `size` gets: at least the minimum allocation, rounded up, and at most
  /// `most`, which is not negative.
  [[nodiscard]] Resources normalize(const Resources& size, const Resources& most) const;

 private:
  static double share_of(Amount amount, Amount total) {
    return total == 0 ? 0 : static_cast<double>(amount) / static_cast<double>(total);
  }
  template <ResourceVector Vector>
  [[nodiscard, gnu::flatten]] bool less_in_shares(const Vector& a, const Vector& b,
                                                  const Vector& total) const;
  template <ResourceVector Vector>
  [[nodiscard, gnu::noinline]] bool less_in_sorted_shares(const Vector& a, const Vector& b,
                                                          const Vector& total) const;
  template <ResourceVector Vector>
  [[nodiscard, gnu::noinline]] bool less_on_empty_cluster(const Vector& a, const Vector& b,
                                                          const Vector& total) const;
  template <class AmountOfType>
  [[nodiscard]] Resources as_reported(Resources made, AmountOfType amount_of) const;

  Calculator kind_ = Calculator::kMemoryOnly;
  bool needs_every_type_ = false;
  std::size_t counted_ = 1;
  Amounts step_{2};  // the minimum allocation
};

}  // namespace capsched
