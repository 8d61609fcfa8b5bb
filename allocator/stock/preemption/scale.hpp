// The arithmetic of Hadoop's preemption, in which vectors often have negative amounts.
#pragma once

#include <algorithm>

#include "allocator/stock/state/arithmetic.hpp"

namespace capsched::stock::preemption {

inline Amounts min_of_each(Amounts a, const Amounts& b) {
  for_types(a.size(), [&](std::size_t type) { a[type] = std::min(a[type], b[type]); });
  return a;
}

inline Amounts not_negative(Amounts amounts) {
  for_types(amounts.size(), [&](std::size_t type) { amounts[type] = std::max<Amount>(amounts[type], 0); });
  return amounts;
}

inline bool is_zero(const Amounts& amounts) { return amounts == Amounts(amounts.size()); }

/// Java's cast to long, but stopping where sums of Amounts are still safe.
inline Amount whole(double amount) { return std::clamp(hadoop::to_long(amount), -kMaxAmount, kMaxAmount); }

/// Rounded toward 0.
inline Amounts scaled(Amounts amounts, double by) {
  for_types(amounts.size(),
            [&](std::size_t type) { amounts[type] = whole(static_cast<double>(amounts[type]) * by); });
  return amounts;
}

/// What the memory-only calculator works out has one vcore, if it has any memory.
inline Amounts with_one_vcore(Amounts amounts) {
  if (amounts.size() > kVcores) amounts[kVcores] = amounts[kMemory] > 0 ? 1 : 0;
  return amounts;
}

/// Compares vectors as the calculator does, in shares of one total.
class Scale {
 public:
  Scale(const ResourceCalculator& calculator, const Amounts& total)
      : calculator_(&calculator), total_(total), none_(total.size()) {
    for (std::size_t type = 0; is_dominant() && type < total.size(); ++type) inverts_ |= total[type] < 0;
  }

  [[nodiscard]] const Amounts& total() const { return total_; }
  [[nodiscard]] const Amounts& none() const { return none_; }
  [[nodiscard]] bool is_dominant() const { return calculator_->kind() == Calculator::kDominant; }
  [[nodiscard]] std::size_t counted() const { return calculator_->counted(); }

  [[nodiscard]] bool less(const Amounts& a, const Amounts& b) const {
    return inverts_ ? calculator_->less(upright(a), upright(b), upright(total_))
                    : calculator_->less(a, b, total_);
  }
  [[nodiscard]] bool is_positive(const Amounts& amounts) const { return less(none_, amounts); }
  // One of the two, whole. Of equals, the first.
  [[nodiscard]] Amounts lesser(const Amounts& a, const Amounts& b) const { return less(b, a) ? b : a; }
  [[nodiscard]] Amounts greater(const Amounts& a, const Amounts& b) const { return less(a, b) ? b : a; }
  [[nodiscard]] float divide(const Amounts& part, const Amounts& of) const {
    return calculator_->divide(part, of, total_);
  }

  // These look at each counted resource, and not at the total.
  [[nodiscard]] bool fits_in(const Amounts& size, const Amounts& room) const {
    return fits(*calculator_, size, room);
  }
  [[nodiscard]] bool has_any(const Amounts& amounts) const { return stock::has_any(*calculator_, amounts); }
  [[nodiscard]] bool has_all(const Amounts& amounts) const {
    bool all = true;
    for_types(counted(), [&](std::size_t type) { all &= amounts[type] > 0; });
    return all;
  }

 private:
  /// The same shares, of a total that has no negative amount.
  [[nodiscard]] Amounts upright(Amounts amounts) const {
    for (std::size_t type = 0; type < total_.size(); ++type) {
      if (total_[type] < 0) amounts[type] = -amounts[type];
    }
    return amounts;
  }

  const ResourceCalculator* calculator_;
  Amounts total_;
  Amounts none_;
  bool inverts_ = false;  ///< a parent's ideal, which is its children's total, can have a negative amount
};

}  // namespace capsched::stock::preemption
