// Fetches what the release of a container will touch, while the allocator does other work.
//
// On a large cluster those records are in no cache, and each one's address is in the one before. So they come
// in three steps, and each step reads only what the last has fetched.
#pragma once

#include <utility>

#include "allocator/state/records.hpp"
#include "core/prefetch.hpp"

namespace capsched::alloc {

class NextRelease {
 public:
  explicit NextRelease(const ContainerTable& table) : table_(table) {}

  /// The first step. Any id will do.
  [[gnu::always_inline]] void expect(ContainerId id) {
    id_ = id;
    table_.prefetch(id);
  }

  [[gnu::always_inline]] void second_step() const {
    if (const Slot slot = table_.find(id_); slot != kNoSlot) fetch_owners(table_[slot]);
  }

  [[gnu::always_inline]] void third_step() {
    if (const Slot slot = table_.find(id_); slot != kNoSlot) fetch_their_owners(table_[slot]);
    fetched_ = std::exchange(id_, {});
  }

  /// The container is being released. It gets all steps at once, unless it has had them.
  [[gnu::always_inline]] void catch_up(const Container& container) const {
    if (container.id != fetched_) {
      fetch_owners(container);
      fetch_their_owners(container);
    }
    // Its place in its leaf's order is about to change.
    if (container.ask->app->order == AppOrder::kFifo || container.ask->home == nullptr) return;
    prefetch(*container.user);
    prefetch(*container.ask->home);
  }

 private:
  [[gnu::always_inline]] void fetch_owners(const Container& container) const {
    prefetch_until(container.ask, &container.ask->index->parking);
    prefetch_until(container.node, &container.node->index->lent);
    prefetch_until(container.user, &container.user->index);
    fetch_neighbours(container.on_node);
    fetch_neighbours(container.in_ask);
  }

  [[gnu::always_inline]] void fetch_neighbours(const Links& links) const {
    __builtin_prefetch(&table_[links.previous == kNoSlot ? 0 : links.previous]);
    __builtin_prefetch(&table_[links.next == kNoSlot ? 0 : links.next]);
  }

  [[gnu::always_inline]] static void fetch_their_owners(const Container& container) {
    const PartitionQueue& leaf = *container.user->leaf;
    __builtin_prefetch(container.user->user);
    __builtin_prefetch(&*container.ask->app->usage);
    prefetch_figures_of(leaf);
  }

  const ContainerTable& table_;
  ContainerId id_{};
  ContainerId fetched_{};
};

}  // namespace capsched::alloc
