// Sums and tests of Amounts, as Hadoop's scheduler makes them.
#pragma once

#include "core/resource_calculator.hpp"

namespace capsched::stock {

inline Amounts operator+(const Amounts& a, const Amounts& b) {
  Amounts sum = a;
  sum.add(b);
  return sum;
}

inline Amounts operator-(const Amounts& a, const Amounts& b) {
  Amounts difference = a;
  difference.add(b, -1);
  return difference;
}

/// These two look only at the resources that the calculator counts.
inline bool fits(const ResourceCalculator& calculator, const Amounts& size, const Amounts& room) {
  bool all = true;
  for_types(calculator.counted(), [&](std::size_t type) { all &= size[type] <= room[type]; });
  return all;
}

inline bool has_any(const ResourceCalculator& calculator, const Amounts& amounts) {
  bool any = false;
  for_types(calculator.counted(), [&](std::size_t type) { any |= amounts[type] > 0; });
  return any;
}

}  // namespace capsched::stock
