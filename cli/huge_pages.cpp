#include "cli/huge_pages.hpp"

#include <cstdlib>
#include <memory>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace capsched::cli {

void prefer_huge_pages() {
#ifdef __GLIBC__
  constexpr int kReserve = 256 << 20;
  constexpr std::size_t kHugePage = 2 << 20;
  // Take the reserve from the main heap, and keep it there once it is freed.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 2 * kReserve);
  mallopt(M_MMAP_MAX, 0);
  void* const block = std::malloc(kReserve);
  constexpr int kUsualMaps = 65536;
  mallopt(M_MMAP_MAX, kUsualMaps);
  void* start = block;
  std::size_t size = kReserve;
  if (block == nullptr || std::align(kHugePage, kHugePage, start, size) == nullptr) return std::free(block);
  madvise(start, size, MADV_HUGEPAGE);
  // What lies before the first huge page stays taken, or it would be faulted in 4 KiB at a time.
  [[maybe_unused]] static void* const volatile kHead = std::realloc(block, kReserve - size + 1);
#endif
}

}  // namespace capsched::cli
