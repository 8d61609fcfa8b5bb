// The record of a container.
#pragma once

#include <memory>

#include "allocator/base/container_table.hpp"
#include "core/amounts.hpp"

namespace capsched::alloc {

struct Ask;
struct Node;
struct PartitionUser;

/// One cache line: the table is the largest thing that an allocation touches.
struct alignas(64) Container {
  ContainerId id{};  ///< 0 in a free slot
  const Ask* ask = nullptr;
  const Node* node = nullptr;
  const PartitionUser* user = nullptr;  ///< whose usage it counts in
  Links in_ask;
  Links on_node;
  Slot proposal = kNoSlot;  ///< the first container of its proposal, until that is settled
  Slot next_proposed = kNoSlot;
  std::unique_ptr<const Amounts> own_size;  ///< null while it is its ask's; see size_of()

  void clear() {
    id = {};
    own_size.reset();
  }
};

using ContainerTable = TableOf<Container>;
template <Links Container::*kLinks>
using ContainerList = ListOf<Container, kLinks>;

}  // namespace capsched::alloc
