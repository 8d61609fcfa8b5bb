// The resource vector of hot paths: of a fixed size, unchecked, and off the heap for the usual few types.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "capsched/resources.hpp"

namespace capsched {

/// As AllocatorSettings::kMaxAmount.
inline constexpr Amount kMaxAmount = Amount{1} << 61;

/// Calls `step` with each of the first `count` types, of which there is at least one. It is straight code
/// for the usual few, where a loop would cost as much as its body.
template <class Step>
[[gnu::always_inline]] inline void for_types(std::size_t count, Step&& step) {
  step(0);
  if (count == 1) return;
  step(1);
  if (count == 2) [[likely]]
    return;
  step(2);
  for (std::size_t type = 3; type < count; ++type) step(type);
}

/// Calls `work` with `count`, which is a constant if it is the usual 2. Each for_types() on it then tests
/// nothing.
template <class Work>
[[gnu::always_inline]] inline void with_usual_count(std::size_t count, Work&& work) {
  count == 2 ? work(std::integral_constant<std::size_t, 2>()) : work(count);
}

/// Unlike Resources it does not saturate: callers keep every sum within twice kMaxAmount.
///
/// The first few types always lie in the object, so that reading one of those by a constant takes no pointer
/// and no test.
class Amounts {
 public:
  Amounts() = default;
  explicit Amounts(std::size_t types) : size_(static_cast<std::uint32_t>(types)) {
    if (types > kInline) more_ = std::make_unique<More>(types - kInline);
  }
  Amounts(const Resources& resources, std::size_t types) : Amounts(types) {
    for (std::size_t type = 0; type < types; ++type) (*this)[type] = resources[type];
  }
  Amounts(const Amounts& other) : size_(other.size_), inline_(other.inline_) {
    if (other.more_) copy_more(other);
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): each step leaves itself as it was.
  Amounts& operator=(const Amounts& other) {
    size_ = other.size_;
    inline_ = other.inline_;
    if (other.more_) copy_more(other);
    return *this;
  }
  ~Amounts() = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  Amount& operator[](std::size_t type) { return type < kInline ? inline_[type] : (*more_)[type - kInline]; }
  Amount operator[](std::size_t type) const {
    return type < kInline ? inline_[type] : (*more_)[type - kInline];
  }
  [[nodiscard]] Resources resources() const {
    return size_ <= kInline ? Resources(std::span(inline_).first(size_)) : Resources(first(size_));
  }
  [[nodiscard]] std::vector<Amount> first(std::size_t types) const {
    std::vector<Amount> amounts(types);
    for (std::size_t type = 0; type < types; ++type) amounts[type] = (*this)[type];
    return amounts;
  }
  bool operator==(const Amounts& other) const {
    bool same = size_ == other.size_;
    if (same && size_ != 0) for_types(size_, [&](std::size_t type) { same &= (*this)[type] == other[type]; });
    return same;
  }

  /// Adds `other` that many times; -1 takes it away.
  [[gnu::always_inline]] void add(const Amounts& other, Amount times = 1) {
    inline_[kMemory] += other.inline_[kMemory] * times;
    inline_[kVcores] += other.inline_[kVcores] * times;
    if (size_ > 2) [[unlikely]] {
      inline_[2] += other.inline_[2] * times;
      if (size_ > 3) add_from(3, other, times);
    }
  }

  void cap(Amount most) {
    for (std::size_t type = 0; type < size_; ++type) (*this)[type] = std::min((*this)[type], most);
  }

 private:
  static constexpr std::size_t kInline = 4;
  using More = std::vector<Amount>;

  [[gnu::noinline]] void add_from(std::size_t type, const Amounts& other, Amount times) {
    for (; type < size_; ++type) (*this)[type] += other[type] * times;
  }
  [[gnu::noinline]] void copy_more(const Amounts& other) {
    if (!more_) more_ = std::make_unique<More>();
    *more_ = *other.more_;
  }

  std::uint32_t size_ = 0;  // of a type that a store to an Amount cannot alias
  std::array<Amount, kInline> inline_{};
  std::unique_ptr<More> more_;
};

}  // namespace capsched
