// Lends the idle nodes of non-exclusive labels to asks that have no label.
//
// Those asks have a second set of seats, which no limit of their own label takes away. The search sorts the
// queues by their rank on the lending label as it goes.
#pragma once

#include <functional>
#include <optional>

#include "allocator/books.hpp"
#include "allocator/rules.hpp"
#include "allocator/search.hpp"

namespace capsched::alloc {

void set_exclusive(Books& books, LabelId label, bool exclusive);

/// Whether the ask is of a kind that borrows, has something pending, and is not backing off.
bool wants_to_borrow(const Ask& ask);
/// Each updates one seat, and those above it. Call them if the lane's partition `borrows`.
void seat_borrower(Ask& ask);
void seat_borrower(AppLane& lane);

/// A capability that keeps the ask off the lender's nodes.
std::optional<QueueRefusal> borrowing_refusal(Books& books, const Ask& ask, Partition& lender);

/// Whether one of its nodes has room for a size that would borrow.
bool may_lend(const Partition& lender);

/// Is shown each ask that a lender's search reaches. An empty one lets all through.
using BorrowerTest = std::function<bool(Ask&)>;
/// The first borrower at a lender that may_lend().
Turn borrower_at(Books& books, Partition& lender, const BorrowerTest& is_due);

/// For when no ask can be served on its own label. The least used lender goes first.
Turn next_borrower(Books& books);

}  // namespace capsched::alloc
