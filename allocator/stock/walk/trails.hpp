// Spares the walks that would only repeat the last one.
//
// While nothing changes, the limits let the same asks through for every node of a label. So the next node is
// offered straight to those on the last walk's trail, and one that none of them could take is not offered at
// all.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "allocator/stock/walk/walk.hpp"

namespace capsched::stock {

class Trails {
 public:
  explicit Trails(State& state) : state_(state) {}

  /// The trail of a walk for this node, now. It lasts until the next call.
  const Trail& offer(const Node& node, bool borrowing);
  /// The node's next offers would change nothing, not even a count, unless something else does.
  void set_aside(const Node& node);
  /// False only where offer() is known to come to nothing, for as long as good_until().
  [[nodiscard]] bool is_worth_offering(const Node& node) const;
  /// A node that is worth offering has room for one of these.
  [[nodiscard]] std::span<const Glance> sizes_worth_offering();
  [[nodiscard]] Millis good_until() const { return version_ == state_.version() ? good_until_ : kUnlimited; }
  /// The last one on that label. Null if something has changed since.
  [[nodiscard]] const Trail* last(const Partition& partition, bool borrowing) const;

 private:
  struct Memory {
    std::uint64_t version = 0;
    Trail trail;
    /// Nobody took the node, and another's fate is settled by its room alone: see `sizes`.
    bool is_plain = false;
    std::vector<Amounts> sizes;  ///< the smallest that would be taken; none fits in another
  };

  [[nodiscard]] const Memory* find(const Partition& partition, bool borrowing) const;
  [[nodiscard]] bool is_wanted(const Partition& partition, bool borrowing) const;
  bool retrace(Trail& trail, const Node& node) const;
  void sum_up(Memory& memory) const;

  State& state_;
  std::vector<std::array<Memory, 2>> memories_;  ///< by the partition's position, then by `borrowing`
  std::vector<std::uint64_t> set_aside_;         ///< by NodeId: the State's version then
  std::vector<Glance> glances_;
  std::uint64_t version_ = 0;
  Millis good_until_ = kUnlimited;  ///< of all trails of that version
};

}  // namespace capsched::stock
