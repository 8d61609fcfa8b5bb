// Finds the asks that smaller containers keep overtaking, and picks nodes to hold for them.
//
// It looks once per `patience` and label, and only where containers end: without that, holding is futile.
#pragma once

#include <vector>

#include "allocator/books.hpp"

namespace capsched::alloc {

inline bool starvation_review_due(const Books& books, const Partition& partition) {
  return partition.next_review <= books.now && partition.churned && books.settings.patience > 0;
}

/// The label's asks, in order, that come before `winner` and lack only room that it competes for. Call it
/// before the winner's container is booked. One that borrows comes after all of them.
std::vector<Ask*> overtaken_by(Books& books, const Ask& winner, const Partition& partition);

/// Marks them, and holds nodes for the first that was marked already and can use more.
void review_starvation(Books& books, Partition& partition, const std::vector<Ask*>& overtaken);

}  // namespace capsched::alloc
