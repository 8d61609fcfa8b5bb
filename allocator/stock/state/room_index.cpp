#include "allocator/stock/state/room_index.hpp"

#include <algorithm>
#include <utility>

namespace capsched::stock {

void RoomIndex::set(std::size_t node, Amount room) {
  const Amount before = std::exchange(rooms_[node], room);
  for (auto answer = answers_.upper_bound(std::min(before, room));
       answer != answers_.end() && answer->first <= std::max(before, room); ++answer)
    flip(answer->second, node);
}

const Bits& RoomIndex::at_least(Amount amount) {
  constexpr std::size_t kMostAnswers = 256;
  if (const auto known = answers_.find(amount); known != answers_.end()) return known->second;
  if (answers_.size() == kMostAnswers) answers_.clear();
  Bits& bits = answers_[amount] = no_bits(rooms_.size());
  for (std::size_t node = 0; node < rooms_.size(); ++node) {
    if (rooms_[node] >= amount) flip(bits, node);
  }
  return bits;
}

}  // namespace capsched::stock
