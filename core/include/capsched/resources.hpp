// Amounts of memory, vcores and custom resources.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>
#include <vector>

namespace capsched {

/// A whole number in the resource's declared unit: MB for memory.
using Amount = std::int64_t;

inline constexpr Amount kUnlimited = std::numeric_limits<Amount>::max();
inline constexpr std::size_t kMemory = 0;
inline constexpr std::size_t kVcores = 1;

/// Which resources decide whether something fits.
enum class Calculator : std::uint8_t {
  kMemoryOnly,  ///< Hadoop's DefaultResourceCalculator
  kDominant,    ///< Hadoop's DominantResourceCalculator: all of them
};

/// One amount per resource type: memory, vcores, then the custom types. Types past the end read as 0.
/// Vectors are only partly ordered, so there is fits_in and no operator<.
class Resources {
 public:
  Resources() = default;
  Resources(std::initializer_list<Amount> amounts) : Resources(std::span(amounts)) {}
  explicit Resources(std::span<const Amount> amounts);

  /// The same amount of each of `types` resource types.
  [[nodiscard]] static Resources filled(std::size_t types, Amount amount = 0);

  [[nodiscard]] std::size_t size() const { return few_size_ + many_.size(); }
  /// Valid until this object changes or moves.
  [[nodiscard]] std::span<const Amount> amounts() const {
    return many_.empty() ? std::span<const Amount>(few_.data(), few_size_) : many_;
  }
  [[nodiscard]] Amount operator[](std::size_t type) const {
    return type < few_size_ ? few_[type] : type < many_.size() ? many_[type] : 0;
  }
  void set(std::size_t type, Amount amount) {
    (type < few_size_ ? few_[type] : widen(type + 1)[type]) = amount;
  }
  [[nodiscard]] bool is_zero() const;

  /// Sums and differences stop at the ends of Amount's range.
  Resources& operator+=(const Resources& other);
  Resources& operator-=(const Resources& other);
  friend Resources operator+(Resources a, const Resources& b) { return a += b; }
  friend Resources operator-(Resources a, const Resources& b) { return a -= b; }
  bool operator==(const Resources& other) const;

 private:
  /// Adds zeros up to that many types, and returns all the amounts.
  std::span<Amount> widen(std::size_t types);

  // The usual few types need no heap. If there are more, all of them are in `many_`, and `few_size_` is 0.
  std::array<Amount, 3> few_{};
  std::size_t few_size_ = 0;
  std::vector<Amount> many_;
};

/// Whether `ask` is at most `room` in every resource that the calculator counts.
[[nodiscard]] bool fits_in(const Resources& ask, const Resources& room,
                           Calculator calculator = Calculator::kDominant);

}  // namespace capsched
