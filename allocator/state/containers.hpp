// The record of a container.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "allocator/base/container_table.hpp"
#include "core/amounts.hpp"

namespace capsched::alloc {

struct Ask;
struct Node;
struct PartitionUser;

inline constexpr Millis kSecond = 1'000;

/// The host's time in seconds. It wraps round, so only differences mean anything.
using Second = std::uint32_t;
inline Second second_of(Millis time) { return static_cast<Second>(time / kSecond); }
inline Millis time_since(Second start, Millis now) {
  return std::max(static_cast<std::int32_t>(second_of(now) - start), 0) * kSecond;
}

/// One cache line: the table is the largest thing that an allocation touches.
struct alignas(64) Container {
  ContainerId id{};  ///< 0 in a free slot
  const Ask* ask = nullptr;
  const Node* node = nullptr;
  const PartitionUser* user = nullptr;  ///< whose usage it counts in
  Links in_ask;
  Links on_node;
  /// The first container of its proposal, until that is settled. The others follow that one `in_ask`.
  Slot proposal = kNoSlot;
  Second started = 0;
  std::unique_ptr<const Amounts> own_size;  ///< null while it is its ask's; see size_of()

  void clear() {
    id = {};
    own_size.reset();
  }
};

inline Millis age_of(const Container& container, Millis now) { return time_since(container.started, now); }

using ContainerTable = TableOf<Container>;
template <Links Container::*kLinks>
using ContainerList = ListOf<Container, kLinks>;

}  // namespace capsched::alloc
