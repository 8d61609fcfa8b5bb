// The resource vector of hot paths: of a fixed size, unchecked, and off the heap for the usual few types.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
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
  if (count == 2) return;
  step(2);
  for (std::size_t type = 3; type < count; ++type) step(type);
}

/// Unlike Resources it does not saturate: callers keep every sum within twice kMaxAmount.
class Amounts {
 public:
  Amounts() = default;
  explicit Amounts(std::size_t types) {
    resize(types);
    if (types > kInline) std::fill_n(data_, types, 0);
  }
  Amounts(const Resources& resources, std::size_t types) : Amounts(types) {
    for (std::size_t type = 0; type < types; ++type) data_[type] = resources[type];
  }
  Amounts(const Amounts& other) { *this = other; }
  Amounts& operator=(const Amounts& other) {
    if (this == &other) return *this;
    if (size_ != other.size_) resize(other.size_);
    inline_ = other.inline_;
    if (size_ > kInline) std::copy_n(other.data_, size_, data_);
    return *this;
  }
  ~Amounts() { resize(0); }

  [[nodiscard]] std::size_t size() const { return size_; }
  Amount& operator[](std::size_t type) { return data_[type]; }
  Amount operator[](std::size_t type) const { return data_[type]; }
  [[nodiscard]] Resources resources() const { return Resources(std::span<const Amount>(data_, size_)); }
  [[nodiscard]] std::vector<Amount> first(std::size_t types) const { return {data_, data_ + types}; }
  bool operator==(const Amounts& other) const {
    bool same = size_ == other.size_;
    if (same && size_ != 0) for_types(size_, [&](std::size_t type) { same &= data_[type] == other[type]; });
    return same;
  }

  /// Adds `other` that many times; -1 takes it away.
  [[gnu::always_inline]] void add(const Amounts& other, Amount times = 1) {
    for_types(size_, [&](std::size_t type) { data_[type] += other[type] * times; });
  }

  void cap(Amount most) {
    for (std::size_t type = 0; type < size_; ++type) data_[type] = std::min(data_[type], most);
  }

 private:
  static constexpr std::size_t kInline = 4;

  void resize(std::size_t types) {
    Amount* storage = types > kInline ? new Amount[types] : inline_.data();
    if (size_ > kInline) delete[] data_;
    data_ = storage;
    size_ = static_cast<std::uint32_t>(types);
  }

  std::array<Amount, kInline> inline_{};
  Amount* data_ = inline_.data();
  std::uint32_t size_ = 0;  // of a type that a store to an Amount cannot alias
};

}  // namespace capsched
