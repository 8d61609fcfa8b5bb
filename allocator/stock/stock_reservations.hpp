// The nodes that stock Hadoop reserves for an ask that does not fit on them.
//
// Such a node takes nothing else, and the container counts as used by the ask's user and queues. Where
// containers come and go, starvation/ stands in for this, so the first end on a label cancels all of them.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "allocator/state/audit.hpp"
#include "allocator/state/node_fit.hpp"
#include "allocator/state/reserved_room.hpp"
#include "allocator/state/waits.hpp"

namespace capsched::alloc {

class StockReservations {
 public:
  StockReservations(const SchedulerState& state, Ledger& ledger, ReservedRoom& room)
      : state_(state), ledger_(ledger), room_(room) {}

  void reserve(const Node& node, const Ask& ask) {
    book(labels_[*node.partition].emplace_back(Reservation{&node, &ask}), 1);
  }

  /// Leaves the ask that many, the oldest.
  void cancel(const Ask& ask, std::int64_t most = 0) {
    if (count_of(ask) <= most) return;
    std::vector<Reservation>& all = labels_[ask.partition()];
    for (auto each = all.rbegin(); count_of(ask) > most; ++each) {
      if (each->ask == &ask) book(std::exchange(*each, {}), -1);
    }
    std::erase_if(all, [](const Reservation& each) { return each.ask == nullptr; });
  }

  void cancel(const Partition& partition) {
    if (labels_.of(partition).empty()) return;
    for (const Reservation& each : std::exchange(labels_[partition], {})) book(each, -1);
  }

  [[nodiscard]] std::int64_t count_of(const Ask& ask) const { return counts_.of(ask); }

  /// The part of the queue's usage that is only reserved.
  [[nodiscard]] Amounts reserved_in(const PartitionQueue& queue) const {
    Amounts sum(state_.types());
    for (const auto& [node, ask] : labels_.of(*queue.partition)) {
      if (ask->leaf().lies_in(queue)) sum.add(ask->size);
    }
    return sum;
  }

  /// kNodesReserved, if such a node has room for the ask.
  [[nodiscard]] std::optional<Wait> explain(const Ask& ask) const {
    for (const auto& [node, other] : labels_.of(ask.partition())) {
      if (has_room(state_, *node, ask.size) && !is_blacklisted(*node, *ask.app)) return reserved_for(*other);
    }
    return std::nullopt;
  }

  /// Reservations count against limits, but are nobody's containers. So they are named only where they
  /// decide.
  [[nodiscard]] Wait set_apart(const Ask& ask, Wait wait) const {
    const bool by_user = wait.cause == WaitCause::kUserLimit;
    if (!by_user && !names_queue_usage(wait.cause)) return wait;
    const Ask* last = nullptr;
    for (const auto& [node, other] : labels_.of(ask.partition())) {
      if (by_user ? &other->user() != &ask.user()
                  : !other->leaf().lies_in(*ask.partition().queues[index_of(wait.queue)]))
        continue;
      wait.used -= other->size[wait.resource];
      last = other;
    }
    const bool binds = wait.used > wait.limit - (by_user ? 0 : wait.needed);
    return binds || last == nullptr ? wait : reserved_for(*last);
  }

  /// Returns each reservation's ask.
  AskList audit(Audit& audit) const {
    AskList asks;
    audit.partitions([&](const Partition& partition) {
      for (const auto& [node, ask] : labels_.of(partition)) {
        audit.expect(node->is_reserved() && node->partition == &partition, "its list of reserved nodes");
        asks.push_back(ask);
      }
    });
    audit.asks([&](const Ask& ask) {
      const std::int64_t count = std::ranges::count(asks, &ask);
      audit.expect(count == count_of(ask) && count <= (ask.gang ? 0 : ask.pending()),
                   "an ask's reservations");
    });
    return asks;
  }

 private:
  struct Reservation {
    const Node* node;
    const Ask* ask;
  };

  void book(const Reservation& reservation, Amount sign) {
    sign > 0 ? room_.reserve(*reservation.node) : room_.release(*reservation.node);
    counts_[*reservation.ask] += sign;
    ledger_.charge_in_advance(*reservation.ask, sign);
  }

  static Wait reserved_for(const Ask& ask) {
    return {.cause = WaitCause::kNodesReserved, .ahead = ask.leaf().id()};
  }

  const SchedulerState& state_;
  Ledger& ledger_;
  ReservedRoom& room_;
  SideTable<Partition, std::vector<Reservation>> labels_;  // the oldest first
  SideTable<Ask, std::int64_t> counts_;
};

}  // namespace capsched::alloc
