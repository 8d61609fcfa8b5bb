// Every change to usage and to what is pending goes through here, which keeps the sums and indexes true.
#pragma once

#include <cstdint>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// Each makes its record if there is none yet.
Partition& partition_of(Books& books, LabelId label);
QueueLane& queue_lane(Books& books, Partition& partition, Queue& queue);
UserLane& lane_of(Books& books, User& user, Partition& partition);
Ask& ask_of(Books& books, App& app, AskKey key);

void mark_lanes_stale(Books& books, Partition& partition);

/// Enters the container of a newly taken slot in the books.
void book(Books& books, Slot slot, Ask& ask, Node& node, const Amounts& size);
/// Takes it out and frees the slot. Call drop_if_spent() on its ask afterwards.
void unbook(Books& books, Slot slot);
/// Adds to the usage of a user and its queues, or with -1 takes away. Their seats follow at the next refresh.
void add_usage(Books& books, UserLane& user, const Amounts& size, Amount sign);
/// Adds the container to the usage of its user and queues on its node's label, or takes it away.
void charge(Books& books, Container& container);
void refund(Books& books, Container& container);

void set_counts(Books& books, Ask& ask, std::int64_t count, std::int64_t proposed);
/// Follows a change of the user's runnable or asking applications.
void update_activity(Books& books, User& user);
/// Forgets the ask if it has neither a count nor a container.
void drop_if_spent(Ask& ask);

RunningContainer describe(const Container& container);

/// For an ask that has something pending, and whose class, count or gang is new.
void note_if_obstructing(Books& books, const Ask& ask);

}  // namespace capsched::alloc
