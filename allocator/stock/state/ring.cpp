#include "allocator/stock/state/ring.hpp"

#include <algorithm>
#include <utility>

namespace capsched::stock {
namespace {

/// 2^64 over the golden ratio: its multiples spread evenly, however many there are.
constexpr std::uint64_t kGolden = 0x9E37'79B9'7F4A'7C15;

constexpr Glance kReserved{kMaxAmount + 1, kMaxAmount + 1};

std::int64_t floor_of(Millis time, Millis period) { return time / period - (time % period < 0 ? 1 : 0); }

/// From 0 to below `count`, which is at most 2^32.
std::uint64_t scaled(std::uint64_t bits, std::uint64_t count) { return (bits >> 32U) * count >> 32U; }

}  // namespace

void Ring::set_pace(Millis heartbeat, std::optional<Millis> asynchronous) {
  heartbeat = std::max<Millis>(heartbeat, 1);
  is_stale_ |= heartbeat != heartbeat_ || asynchronous != asynchronous_;
  heartbeat_ = heartbeat;
  asynchronous_ = asynchronous;
}

void Ring::add(Node& node) {
  node.rank = nodes_.size();
  nodes_.push_back(&node);
  is_stale_ = true;
}

void Ring::remove(const Node& node) {
  nodes_.back()->rank = node.rank;
  nodes_[node.rank] = nodes_.back();
  nodes_.pop_back();
  is_stale_ = true;
}

void Ring::set_awake(Node& node, bool awake) {
  const bool changes = std::exchange(node.awake, awake) != awake;
  if (is_stale_) return;
  if (changes) flip(awake_, node.rank);
  if (!awake) return;
  const Glance room = node.reserved ? kReserved : Glance::at(node.free, counted_);
  memory_.set(node.rank, room.memory);
  vcores_.set(node.rank, room.vcores);
}

const Bits& Ring::with_room_for(std::span<const Glance> sizes) {
  std::ranges::fill(roomy_, 0);
  for (const Glance size : sizes.empty() ? std::span(&kReserved, 1) : sizes) {
    const Bits& memory = memory_.at_least(size.memory);
    const Bits& vcores = vcores_.at_least(size.vcores);
    for (std::size_t word = 0; word < roomy_.size(); ++word)
      roomy_[word] |= awake_[word] & memory[word] & vcores[word];
  }
  return roomy_;
}

void Ring::refresh() {
  if (!std::exchange(is_stale_, false)) return;
  ++generation_;
  for (Node* node : nodes_) {
    const auto spread = static_cast<Millis>(scaled(index_of(node->id) * kGolden, heartbeat_));
    node->phase = node->spec.heartbeat_offset.value_or(spread) % heartbeat_;
  }
  std::ranges::sort(nodes_, {}, [](const Node* node) { return std::pair(node->phase, node->id); });
  memory_ = vcores_ = RoomIndex(nodes_.size());
  roomy_ = awake_ = no_bits(nodes_.size());
  for (std::size_t rank = 0; rank < nodes_.size(); ++rank) {
    nodes_[rank]->rank = rank;
    set_awake(*nodes_[rank], std::exchange(nodes_[rank]->awake, false));
  }
}

Turn Ring::first_turn_at(Millis time) const {
  if (asynchronous_) return {floor_of(time - 1, period()) + 1, 0};
  const std::int64_t round = floor_of(time, period());
  const auto first = std::ranges::lower_bound(nodes_, time - round * period(), {}, &Node::phase);
  return {round, static_cast<std::size_t>(first - nodes_.begin())};
}

Millis Ring::next_offer(const Node& node, Millis after) const {
  const Millis phase = asynchronous_ ? 0 : node.phase;
  return (floor_of(after - phase, period()) + 1) * period() + phase;
}

std::size_t Ring::start_of(std::int64_t round) const {
  if (!asynchronous_) return 0;
  const std::uint64_t bits = static_cast<std::uint64_t>(round) * kGolden;
  return scaled((bits ^ bits >> 32U) * kGolden, nodes_.size());
}

}  // namespace capsched::stock
