// On a large cluster most records are cold, and waiting for memory is the main cost.
#pragma once

#include <cstddef>

namespace capsched {

/// Asks at once for a record's cache lines, up to one of its members, so that the waits overlap.
[[gnu::always_inline]] inline void prefetch_until(const void* record, const void* member) {
  constexpr std::ptrdiff_t kLine = 64;
  const auto* start = static_cast<const char*>(record);
#pragma GCC unroll 32
  for (std::ptrdiff_t at = 0; at < static_cast<const char*>(member) - start; at += kLine)
    __builtin_prefetch(start + at);
}

template <class Record>
[[gnu::always_inline]] inline void prefetch(const Record& record) {
  prefetch_until(&record, &record + 1);
}

}  // namespace capsched
