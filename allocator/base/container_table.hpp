// The table of containers, and the lists that thread through it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched::alloc {

/// A position in the table.
using Slot = std::uint32_t;
inline constexpr Slot kNoSlot = ~Slot{0};

struct Links {
  Slot previous = kNoSlot;
  Slot next = kNoSlot;
};

/// An id is a serial number followed by a slot, so that finding it takes no search. A Container has an
/// `id`, the `proposal` that it is in, and a clear() that sets its id to 0.
template <class Container>
class TableOf {
 public:
  static Slot slot_of(ContainerId id) { return index_of(id) & ((1U << kSlotBits) - 1); }

  Container& operator[](Slot slot) { return slots_[slot]; }
  const Container& operator[](Slot slot) const { return slots_[slot]; }
  [[nodiscard]] std::size_t size() const { return slots_.size() - free_.size(); }
  [[nodiscard]] std::uint64_t issued() const { return issued_; }
  [[nodiscard]] bool has_room(std::int64_t count) const {
    return static_cast<std::uint64_t>(count) <= AllocatorSettings::kMaxContainers - size();
  }

  [[nodiscard]] Slot find(ContainerId id) const {
    const Slot slot = slot_of(id);
    return id != ContainerId{} && slot < slots_.size() && slots_[slot].id == id ? slot : kNoSlot;
  }

  /// Asks for the memory that find() will read.
  [[gnu::always_inline]] void prefetch(ContainerId id) const {
    if (slot_of(id) < slots_.size()) __builtin_prefetch(&slots_[slot_of(id)]);
  }

  /// A proposal is known by the slot of its first container; kNoSlot if it is not open.
  [[nodiscard]] Slot find(ProposalId id) const {
    const Slot slot = find(ContainerId{index_of(id)});
    return slot != kNoSlot && slots_[slot].proposal == slot ? slot : kNoSlot;
  }

  /// In no order. For many containers it is several times quicker than their lists, which wait for each in
  /// turn.
  void for_each(auto visit) const {
    for (const Container& container : slots_) {
      if (container.id != ContainerId{}) visit(container);
    }
  }

  /// Invalidates references into the table.
  Slot add() {
    if (free_.empty()) {
      free_.push_back(static_cast<Slot>(slots_.size()));
      slots_.emplace_back();
    }
    const Slot slot = free_.back();
    free_.pop_back();
    slots_[slot].id = ContainerId{++issued_ << kSlotBits | slot};
    return slot;
  }

  void remove(Slot slot) {
    slots_[slot].clear();
    free_.push_back(slot);
  }

  /// Gives an empty table the snapshot's ids. Returns false if no table could have issued them.
  bool restore(const AllocatorSnapshot& from) {
    issued_ = from.containers_issued;
    for (const RunningContainer& container : from.containers) {
      const Slot slot = slot_of(container.id);
      const std::uint64_t serial = index_of(container.id) >> kSlotBits;
      if (slot >= AllocatorSettings::kMaxContainers || serial == 0 || serial > issued_) return false;
      if (slot >= slots_.size()) slots_.resize(slot + 1);
      if (slots_[slot].id != ContainerId{}) return false;
      slots_[slot].id = container.id;
    }
    for (Slot slot = 0; slot < slots_.size(); ++slot) {
      if (slots_[slot].id == ContainerId{}) free_.push_back(slot);
    }
    return true;
  }

 private:
  static constexpr int kSlotBits = 22;
  static_assert(AllocatorSettings::kMaxContainers <= 1U << kSlotBits);

  std::vector<Container> slots_;
  std::vector<Slot> free_;
  std::uint64_t issued_ = 0;
};

/// Containers in the order in which they were added.
template <class Container, Links Container::*kLinks>
class ListOf {
 public:
  using ContainerTable = TableOf<Container>;

  [[nodiscard]] bool empty() const { return first_ == kNoSlot; }

  /// The newest.
  [[nodiscard]] Slot last() const { return last_; }

  void add(ContainerTable& table, Slot slot) {
    table[slot].*kLinks = {last_, kNoSlot};
    (empty() ? first_ : (table[last_].*kLinks).next) = slot;
    last_ = slot;
  }

  void remove(ContainerTable& table, Slot slot) {
    const auto [previous, next] = table[slot].*kLinks;
    (previous == kNoSlot ? first_ : (table[previous].*kLinks).next) = next;
    (next == kNoSlot ? last_ : (table[next].*kLinks).previous) = previous;
  }

  /// `visit` must not change the list.
  void for_each(const ContainerTable& table, auto visit) const {
    for (Slot slot = first_; slot != kNoSlot; slot = (table[slot].*kLinks).next) visit(slot);
  }

  /// A copy, so that the caller may change the list as it goes.
  [[nodiscard]] std::vector<Slot> slots(const ContainerTable& table) const {
    std::vector<Slot> all;
    for_each(table, [&](Slot slot) { all.push_back(slot); });
    return all;
  }

 private:
  Slot first_ = kNoSlot;
  Slot last_ = kNoSlot;
};

}  // namespace capsched::alloc
