// Arithmetic that stops at kUnlimited, for numbers that a host may make as large as it likes.
#pragma once

#include <algorithm>
#include <cstdint>

#include "capsched/allocator_types.hpp"

namespace capsched::alloc {

/// Holds any sum of amounts that a host can bring about.
__extension__ using WideSum = __int128;

/// `delay` after `time`, or the end of time. The delay is not negative.
inline Millis after(Millis time, Millis delay) { return std::min(time, kUnlimited - delay) + delay; }

/// `amount` times `count`, or kUnlimited if that is more.
inline Amount times(Amount amount, std::int64_t count) {
  Amount product = 0;
  return __builtin_mul_overflow(amount, count, &product) ? kUnlimited : product;
}

}  // namespace capsched::alloc
