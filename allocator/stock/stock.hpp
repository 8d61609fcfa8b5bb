// The imitation of stock Hadoop that AllocatorSettings::predicts_hadoop turns on.
//
// All its data is in this folder, and this is the only header that others include. The Coordinator has a
// Stock only in that mode, so each hook outside reads `if (stock_)`.
#pragma once

#include "allocator/stock/heartbeats.hpp"
#include "allocator/stock/lending_pace.hpp"

namespace capsched::alloc {

struct Stock {
  Stock(const SchedulerState& given, const Reservations& starved, Ledger& ledger, ReservedRoom& room,
        DemandIndex& demand, DelayScheduling& delays, Borrowing& borrowing)
      : state(given),
        blocking(demand),
        reservations(state, ledger, room),
        head_of_line(state, blocking, delays, reservations),
        heartbeats(state, blocking, head_of_line, starved, delays, reservations),
        lending(state, head_of_line, borrowing) {
    // Hadoop counts no miss in a blacklisted rack.
    delays.leave_out_nodes([&racks = delays.racks()](const App& app) {
      std::int64_t nodes = 0;
      for (const std::string& place : app.blacklist) nodes += std::ssize(racks.nodes_in(place));
      return nodes;
    });
  }

  Turn whose_turn() {
    if (!state.lenders().empty()) return lending.next_turn();
    return next_turn(state, [&](const Partition& partition) { return head_of_line.turn_on(partition); });
  }

  void follow_pending(const Ask& ask, std::int64_t before) {
    heartbeats.follow_pending(ask, before);
    reservations.cancel(ask, ask.pending());
    if ((before > 0) == (ask.pending() > 0)) return;
    lending.forget(ask);
    follow_terms(ask);
  }

  void follow_terms(const Ask& ask) {
    heartbeats.tally(ask);
    if (ask.pending() > 0) blocking.follow(ask);
  }

  /// A container has ended on the label.
  void follow_end(const Partition& partition) {
    reservations.cancel(partition);
    heartbeats.follow_end(partition);
  }

  void cancel_reservations() {
    for (const auto& partition : state.partitions()) reservations.cancel(*partition);
  }

  /// Returns the asks that are charged in advance.
  AskList audit(Audit& audit) const {
    blocking.audit(audit);
    heartbeats.audit(audit);
    return reservations.audit(audit);
  }

  const SchedulerState& state;
  BlockingIndex blocking;
  StockReservations reservations;
  HeadOfLine head_of_line;
  Heartbeats heartbeats;
  LendingPace lending;
};

}  // namespace capsched::alloc
