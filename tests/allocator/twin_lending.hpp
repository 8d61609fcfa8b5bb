// The twin's lending limits.
#pragma once

#include "tests/allocator/twin_limits.hpp"

namespace capsched::test {

/// Whether any queue keeps some of its guarantee on that label.
bool has_lending_limit(const World& world, LabelId label);

/// Whether one more container in the leaf would take room below `queue` that other queues do not lend.
/// `besides` counts against the queue too.
bool takes_unlent_room(const World& world, QueueId queue, QueueId leaf, const AskSpec& ask,
                       const Resources& besides = {});
/// The same on any of the leaf's queues, were nothing running.
bool is_never_lent(const World& world, QueueId leaf, const AskSpec& ask);
/// The same for a borrower, which only the label's total limits.
bool borrows_unlent_room(const World& world, QueueId leaf, const AskSpec& ask);

}  // namespace capsched::test
