// The largest of a row of amounts that change one at a time.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

#include "core/amounts.hpp"

namespace capsched::alloc {

/// An amount that has not been set is 0.
class MaxTree {
 public:
  [[nodiscard]] Amount max() const { return tree_[1]; }

  void set(std::size_t place, Amount amount) {
    if (place >= width()) grow(std::bit_ceil(place + 1));
    for (std::size_t at = width() + place; at > 0 && tree_[at] != amount; at /= 2) {
      tree_[at] = amount;
      amount = std::max(amount, tree_[at ^ 1]);
    }
  }

 private:
  [[nodiscard]] std::size_t width() const { return tree_.size() / 2; }

  void grow(std::size_t places) {
    std::vector<Amount> tree(2 * places);
    std::copy_n(tree_.data() + width(), width(), tree.data() + places);
    for (std::size_t at = places; --at > 0;) tree[at] = std::max(tree[2 * at], tree[2 * at + 1]);
    tree_.swap(tree);
  }

  // The children of `at` are at 2 * at and the next, and the row is the second half.
  std::vector<Amount> tree_ = std::vector<Amount>(2);
};

}  // namespace capsched::alloc
