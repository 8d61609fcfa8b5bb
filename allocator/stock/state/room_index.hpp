// Which nodes have at least so much of one resource free.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "capsched/resources.hpp"

namespace capsched::stock {

/// One for each node.
using Bits = std::vector<std::uint64_t>;
inline constexpr std::size_t kWordBits = 64;

inline Bits no_bits(std::size_t nodes) { return Bits(nodes / kWordBits + 1); }
inline void flip(Bits& bits, std::size_t node) {
  bits[node / kWordBits] ^= std::uint64_t{1} << node % kWordBits;
}

/// It keeps the answer for each amount that it has been asked about.
class RoomIndex {
 public:
  /// Each starts without any room.
  explicit RoomIndex(std::size_t nodes = 0) : rooms_(nodes) {}

  void set(std::size_t node, Amount room);
  /// It lasts until the next call.
  [[nodiscard]] const Bits& at_least(Amount amount);

 private:
  std::vector<Amount> rooms_;
  std::map<Amount, Bits> answers_;
};

}  // namespace capsched::stock
