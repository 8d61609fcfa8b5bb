// Finds the asks that smaller containers keep overtaking, and picks nodes to hold for them.
//
// It looks once per `patience` and label, and only where containers end: without that, holding is futile.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "allocator/books.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {

/// Counts a winner on the label, and returns whether to look behind it. The first winners after a release may
/// overtake nobody, so the search goes on, ever more sparsely, until it finds somebody.
inline bool starvation_review_due(const Books& books, Partition& partition) {
  constexpr std::uint64_t kWinnersInARow = 16;
  if (partition.next_review <= books.now && partition.churned && books.settings.patience > 0) {
    partition.churned = false;
    partition.next_review = after(books.now, books.settings.patience);
    partition.next_winner = 1;
  }
  if (partition.next_winner == 0) return false;
  const std::uint64_t winner = partition.next_winner++;
  return winner <= kWinnersInARow || std::has_single_bit(winner);
}

/// The label's asks, in order, that come before `winner` and lack only room that it competes for. Call it
/// before the winner's container is booked. One that borrows comes after all of them.
std::vector<Ask*> overtaken_by(Books& books, const Ask& winner, const Partition& partition);

/// Marks them, and holds nodes for the first that was marked already and can use more.
void review_starvation(Books& books, Partition& partition, const std::vector<Ask*>& overtaken);

}  // namespace capsched::alloc
