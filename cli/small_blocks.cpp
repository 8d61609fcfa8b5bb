// The program's operator new. Reading a configuration makes tens of thousands of small blocks, and malloc's
// bookkeeping for them would be a fifth of a check. The program has one thread, so there is no locking.
// The library leaves the choice of heap to its host, and the sanitizers need their own.
#ifndef __SANITIZE_ADDRESS__

#include <sys/mman.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr std::size_t kStep = alignof(std::max_align_t);
constexpr std::size_t kLargestBlock = 256;
constexpr std::size_t kPageBytes = std::size_t{8} << 10U;
constexpr std::size_t kRegionBytes = std::size_t{256} << 20U;

/// One region, cut into pages that each hold blocks of one size. Past it, malloc takes over.
class SmallBlocks {
 public:
  /// Null if the block is too large, or its size needs a new page.
  void* take(std::size_t bytes) {
    if (bytes - 1 >= kLargestBlock) return nullptr;
    const std::size_t steps = (bytes + kStep - 1) / kStep;
    Size& size = sizes_[steps];
    if (FreeBlock* block = size.freed) {
      size.freed = block->next;
      return block;
    }
    if (size.left < steps * kStep) return nullptr;
    void* block = size.next;
    size.next += steps * kStep;
    size.left -= steps * kStep;
    return block;
  }

  /// Null if the block is too large or the region is used up.
  void* take_from_new_page(std::size_t bytes) {
    return bytes - 1 < kLargestBlock && add_page((bytes + kStep - 1) / kStep) ? take(bytes) : nullptr;
  }

  /// False if the block is not one of these.
  bool give_back(void* block) {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(region_);
    if (offset >= pages_ * kPageBytes) return false;
    Size& size = sizes_[steps_by_page_[offset / kPageBytes]];
    size.freed = new (block) FreeBlock{size.freed};
    return true;
  }

 private:
  struct FreeBlock {
    FreeBlock* next;
  };
  struct Size {
    FreeBlock* freed = nullptr;
    std::byte* next = nullptr;  ///< the unused rest of its newest page
    std::size_t left = 0;
  };

  bool add_page(std::size_t steps) {
    if (!reserved_) reserve();
    if (region_ == nullptr || pages_ == steps_by_page_.size()) return false;
    sizes_[steps].next = region_ + pages_ * kPageBytes;
    sizes_[steps].left = kPageBytes;
    steps_by_page_[pages_++] = static_cast<std::uint8_t>(steps);
    return true;
  }

  /// Address space only: a page costs memory once it is touched.
  void reserve() {
    constexpr std::size_t kHugePage = std::size_t{2} << 20U;
    reserved_ = true;
    void* start = std::aligned_alloc(kHugePage, kRegionBytes);
    if (start != nullptr) madvise(start, kRegionBytes, MADV_HUGEPAGE);
    region_ = static_cast<std::byte*>(start);
  }

  std::array<Size, kLargestBlock / kStep + 1> sizes_{};
  std::byte* region_ = nullptr;
  std::size_t pages_ = 0;
  bool reserved_ = false;
  std::array<std::uint8_t, kRegionBytes / kPageBytes> steps_by_page_{};
};

constinit SmallBlocks small_blocks;

/// Kept apart, so that the usual path saves no registers.
[[gnu::noinline]] void* take_slowly(std::size_t bytes) {
  if (void* block = small_blocks.take_from_new_page(bytes)) return block;
  if (void* block = std::malloc(bytes == 0 ? 1 : bytes)) return block;
  throw std::bad_alloc();
}

}  // namespace

void* operator new(std::size_t bytes) {
  void* block = small_blocks.take(bytes);
  return block != nullptr ? block : take_slowly(bytes);
}

void operator delete(void* block) noexcept {
  if (!small_blocks.give_back(block)) std::free(block);
}

void* operator new[](std::size_t bytes) { return operator new(bytes); }
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }
void operator delete[](void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }

#endif
