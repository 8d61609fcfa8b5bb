// Admits an application with a gang once its queues can promise it its minimum.
//
// What admitted applications use and reserve, less what is elastic, is the sum of their minimums. So each
// queue lane keeps that one sum, and containers come and go without touching it.
#pragma once

#include <optional>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// False for a master that may borrow, where its gangs all have labels: they need not wait for room without
/// one.
bool counts_toward_minimum(const Books& books, const App& app, const MinimumPart& part);

/// Every change to an application's queue, user, priority, minimum or clearance stands between these two.
void leave_admission(Books& books, App& app);
void enter_admission(Books& books, App& app);

/// Gives every refused application another try, after a change of limits or totals.
void reopen_admission(Books& books);
/// Admits or refuses each candidate. The lanes must be up to date.
void review_candidates(Books& books);

/// Why the application cannot be admitted now: the cause, the label, the queue and the numbers.
std::optional<Wait> admission_refusal(Books& books, const App& app);

}  // namespace capsched::alloc
