// The limits that can refuse containers. Deciding and explaining both ask here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "allocator/books.hpp"

namespace capsched::alloc {

struct QueueRefusal {
  const QueueLane* lane;
  std::size_t resource;
  bool by_capability = false;  ///< or else by its max
};

/// The lowest queue on the ask's path whose max or capability has no room for `count` of its containers.
std::optional<QueueRefusal> queue_refusal(const Ask& ask, std::int64_t count);

/// What is left under the lane's limit once its holds are served. A limit that is the whole label keeps
/// nothing, since the held nodes do.
Amount unkept_room(const QueueLane& lane, std::size_t type);
/// The lowest queue whose room for them is kept for holds. Call it where queue_refusal() finds none.
std::optional<QueueRefusal> kept_refusal(const Ask& ask, std::int64_t count);

/// For a user of weight 1.
const Amounts& user_limit(const Books& books, QueueLane& leaf);
/// The same for containers that are borrowed on the leaf's label, where only the label's total caps it.
Amounts borrowing_user_limit(const Books& books, const QueueLane& leaf);
/// user_limit() with the user's weight.
Amounts limit_of(const Books& books, const UserLane& user);
/// Hadoop tests before it adds a container, so one may cross the limit.
bool over_user_limit(const Books& books, const UserLane& user);

struct UserRefusal {
  std::int64_t started = 0;  ///< containers before the one that is refused
  Amounts used;              ///< by then
  Amounts limit;
};

/// Where the user limit would stop `count` containers that start one after another. They must be
/// within the queues' max.
std::optional<UserRefusal> user_refusal(const Books& books, const Ask& ask, std::int64_t count);

/// Whether it would refuse the next one once that many had started.
std::optional<UserRefusal> user_refusal_after(const Books& books, const Ask& ask, std::int64_t started);

/// Whether the container table can take that many more.
bool table_has_room(const Books& books, std::int64_t count);

/// `delay` after `time`, or the end of time. The delay is not negative.
Millis after(Millis time, Millis delay);

/// `amount` times `count`, or kUnlimited if that is more.
Amount times(Amount amount, std::int64_t count);

}  // namespace capsched::alloc
