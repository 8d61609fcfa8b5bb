// On a large cluster most records are cold, and waiting for memory is the main cost.
#pragma once

#include <cstddef>
#include <utility>

namespace capsched {

template <int... kLines>
[[gnu::always_inline]] inline void prefetch_lines(const char* start, std::ptrdiff_t bytes,
                                                  std::integer_sequence<int, kLines...> /*lines*/) {
  constexpr std::ptrdiff_t kLine = 64;
  ((kLines * kLine < bytes ? __builtin_prefetch(start + kLines * kLine) : void()), ...);
}

/// Asks at once for a record's cache lines, up to one of its members, so that the waits overlap. It is
/// straight code for at most 20 lines: compilers do not reliably unroll such a loop.
[[gnu::always_inline]] inline void prefetch_until(const void* record, const void* member) {
  const auto* start = static_cast<const char*>(record);
  prefetch_lines(start, static_cast<const char*>(member) - start, std::make_integer_sequence<int, 20>{});
}

template <class Record>
[[gnu::always_inline]] inline void prefetch(const Record& record) {
  prefetch_until(&record, &record + 1);
}

}  // namespace capsched
