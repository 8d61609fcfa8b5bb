// When each node is offered to the queues: at its heartbeat, or in a pass of asynchronous scheduling.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "allocator/stock/state/records.hpp"
#include "allocator/stock/state/room_index.hpp"

namespace capsched::stock {

/// One offer of one node. Each round offers every node once.
struct Turn {
  std::int64_t round = 0;
  std::size_t step = 0;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees the 0 in the generated comparison.
  auto operator<=>(const Turn&) const = default;
};

/// The first two resources that the calculator counts, which rule out most nodes at a glance.
struct Glance {
  Amount memory = 0;
  Amount vcores = 0;

  [[nodiscard]] static Glance at(const Amounts& amounts, std::size_t types) {
    return {amounts[kMemory], types > kVcores ? amounts[kVcores] : 0};
  }
};
/// Stands for a size that fits in any room.
inline constexpr Glance kAnySize;

/// The nodes in the order of their heartbeats. A node is *awake* while an offer of it could do something, so
/// that the others cost nothing. An asynchronous pass takes no time, and like Hadoop's starts at a random
/// node.
class Ring {
 public:
  /// Of the resource types that the calculator counts.
  explicit Ring(std::size_t counted) : counted_(counted) {}

  void set_pace(Millis heartbeat, std::optional<Millis> asynchronous);
  void add(Node& node);
  void remove(const Node& node);
  /// Call it when a node's heartbeat_offset has changed.
  void follow_offset() { is_stale_ = true; }
  void set_awake(Node& node, bool awake);
  /// Call it before the rest.
  void refresh();
  /// Rises when a refresh() has made earlier Turns meaningless.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  [[nodiscard]] Millis period() const { return asynchronous_.value_or(heartbeat_); }
  [[nodiscard]] Turn first_turn_at(Millis time) const;
  [[nodiscard]] Millis time_of(Turn turn) const {
    return turn.round * period() + (asynchronous_ ? 0 : nodes_[turn.step]->phase);
  }
  [[nodiscard]] Node& node_of(Turn turn) const {
    return *nodes_[(start_of(turn.round) + turn.step) % nodes_.size()];
  }
  /// The node's first offer after that time.
  [[nodiscard]] Millis next_offer(const Node& node, Millis after) const;

  /// The first turn, from `from` on, of an awake node that passes the test. A node that is not reserved is
  /// tested only if one of `sizes` fits in its free room.
  [[nodiscard]] std::optional<Turn> find(Turn from, std::span<const Glance> sizes, const auto& node_test) {
    const Bits& nodes = sizes.data() == &kAnySize ? awake_ : with_room_for(sizes);
    const auto test = [&](std::size_t rank) { return node_test(*nodes_[rank]); };
    if (const auto step = find_in(nodes, from.round, from.step, nodes_.size(), test))
      return Turn{from.round, *step};
    if (from.step == 0) return std::nullopt;
    const auto step = find_in(nodes, from.round + 1, 0, asynchronous_ ? nodes_.size() : from.step, test);
    return step ? std::optional(Turn{from.round + 1, *step}) : std::nullopt;
  }
  [[nodiscard]] bool any_awake(const auto& test) const {
    return find_rank(awake_, 0, nodes_.size(), [&](std::size_t rank) { return test(*nodes_[rank]); }) <
           nodes_.size();
  }

 private:
  /// With the reserved nodes that are awake. It lasts until the next call.
  const Bits& with_room_for(std::span<const Glance> sizes);
  [[nodiscard]] std::size_t start_of(std::int64_t round) const;

  /// `end` if there is none.
  static std::size_t find_rank(const Bits& nodes, std::size_t begin, std::size_t end, const auto& test) {
    for (std::size_t word = begin / kWordBits; word * kWordBits < end; ++word) {
      std::uint64_t bits = nodes[word];
      if (word == begin / kWordBits) bits &= ~std::uint64_t{0} << begin % kWordBits;
      for (; bits != 0; bits &= bits - 1) {
        const std::size_t rank = word * kWordBits + std::countr_zero(bits);
        if (rank >= end) return end;
        if (test(rank)) return rank;
      }
    }
    return end;
  }

  std::optional<std::size_t> find_in(const Bits& nodes, std::int64_t round, std::size_t begin,
                                     std::size_t end, const auto& test) const {
    const std::size_t size = nodes_.size();
    const std::size_t start = start_of(round);
    for (const std::size_t lap : {std::size_t{0}, size}) {
      const std::size_t first = std::clamp(start + begin, lap, lap + size) - lap;
      const std::size_t last = std::clamp(start + end, lap, lap + size) - lap;
      if (first >= last) continue;
      if (const std::size_t rank = find_rank(nodes, first, last, test); rank < last)
        return rank + lap - start;
    }
    return std::nullopt;
  }

  std::size_t counted_;
  Millis heartbeat_ = LocalityDelay{}.heartbeat;
  std::optional<Millis> asynchronous_;
  std::vector<Node*> nodes_;  ///< by rank
  // These go by rank too. A reserved node has room for anything.
  Bits awake_;
  RoomIndex memory_;
  RoomIndex vcores_;
  Bits roomy_;
  bool is_stale_ = true;
  std::uint64_t generation_ = 0;
};

}  // namespace capsched::stock
