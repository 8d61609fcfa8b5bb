// Keeps who is next in order: asks in applications, in users, in leaves, in parents.
//
// Each level's seat carries the size classes that are wanted below it and that it does not forbid itself.
// Whatever is idle, at its max, over its user limit or parked has no seat, and no search meets it.
#pragma once

#include "allocator/books.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {

/// Each updates one seat, and those above it as far as the change shows.
void seat_ask(Ask& ask);
void seat_app(AppLane& lane);
void seat_lanes(App& app);

/// Call it after the usage of the leaf and its ancestors has changed.
void rerank_path(const Books& books, QueueLane& leaf);
/// The same where room may have grown, which brings back the gangs that waited for it.
void follow_queue_room(const Books& books, QueueLane& leaf);
/// That, at the next refresh(), since containers tend to end together.
void rerank_path_later(Books& books, QueueLane& leaf);
/// The same, but the leaf's own `rank` follows at once.
void rerank_leaf_alone(Books& books, QueueLane& leaf);
/// Reads the lane's limits from its partition. The caller seats it.
void load_limits(const Books& books, QueueLane& lane);

/// Call it after something has changed that the leaf's user limit depends on.
void user_limit_moved(Books& books, QueueLane& leaf);
/// Call it after the user's usage or the label's total has changed.
void user_usage_moved(Books& books, UserLane& user);
void block_user(const Books& books, UserLane& user);
void unblock_user(UserLane& user);

/// Takes the ask out of the index, to wait in `lot` at that rank.
void park(Ask& ask, Ranking<Ask>& lot, std::uint64_t rank);
void unpark(Ask& ask);
/// Brings back the lot's asks of at most that rank.
void unpark_up_to(Ranking<Ask>& lot, std::uint64_t rank = ~std::uint64_t{0});
/// Parks a gang until the user limit no longer stops it where it does now.
void park_at_user_limit(const Books& books, Ask& ask, std::int64_t count, const UserRefusal& refusal);
/// Parks a gang until that queue has room for `count` of its containers.
void park_at_queue(const Books& books, Ask& ask, std::int64_t count, const QueueRefusal& refusal);
/// Gives a parked gang another try, unless it is backing off.
void reconsider(const Books& books, Ask& ask);

/// Does the work that changes of limits, totals, nodes and size classes have put off, and reviews admissions.
void refresh(Books& books);
/// Brings back the users and asks that may have become unblocked.
void wake_unblocked(Books& books);

}  // namespace capsched::alloc
