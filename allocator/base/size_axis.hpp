// Tells in one look-up which size classes a free amount of one resource is enough for.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "allocator/base/ranking.hpp"
#include "core/amounts.hpp"

namespace capsched::alloc {

/// A table over equal steps of the amount. Sizes are mostly multiples of the step, and then it is exact.
class SizeAxis {
 public:
  /// What one class's sizes need of the resource.
  struct Need {
    Amount least = 0;
    Amount most = 0;
  };
  struct Classes {
    SizeMask maybe = 0;   ///< the amount may be enough for their least
    SizeMask surely = 0;  ///< it is enough for their most
  };

  SizeAxis() = default;
  /// By class.
  explicit SizeAxis(std::span<const Need> needs) {
    constexpr int kTableBits = 8;
    std::uint64_t bits = 0;
    for (const Need& need : needs) bits |= static_cast<std::uint64_t>(need.least | need.most);
    if (bits != 0) shift_ = std::max(std::countr_zero(bits), 64 - std::countl_zero(bits) - kTableBits);
    last_ = static_cast<Amount>(bits >> shift_) + 2;
    table_.resize(last_ + 1);
    for (std::size_t at = 0; at < needs.size(); ++at) {
      table_[row_of(needs[at].least)].maybe |= SizeMask{1} << at;
      table_[row_of(needs[at].most - 1) + 1].surely |= SizeMask{1} << at;
    }
    for (std::size_t row = 1; row < table_.size(); ++row) {
      table_[row].maybe |= table_[row - 1].maybe;
      table_[row].surely |= table_[row - 1].surely;
    }
  }

  [[nodiscard]] const Classes& at(Amount room) const { return table_[row_of(room)]; }

 private:
  // The first row is for negative amounts, and the last for all that are above every need.
  [[nodiscard]] Amount row_of(Amount amount) const {
    return std::min(std::max<Amount>((amount >> shift_) + 1, 0), last_);
  }

  std::vector<Classes> table_ = std::vector<Classes>(1);
  int shift_ = 0;
  Amount last_ = 0;
};

}  // namespace capsched::alloc
