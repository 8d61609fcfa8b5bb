// On a large cluster most records are cold, and waiting for memory is the main cost.
#pragma once

#include <cstddef>

namespace capsched::alloc {

/// Asks for all of a record's cache lines at once, so that the waits overlap.
template <class Record>
[[gnu::always_inline]] inline void prefetch(const Record& record) {
  constexpr std::size_t kLine = 64;
#pragma GCC unroll 32
  for (std::size_t at = 0; at < sizeof(Record); at += kLine)
    __builtin_prefetch(reinterpret_cast<const char*>(&record) + at);
}

}  // namespace capsched::alloc
