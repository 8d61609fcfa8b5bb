// Replacing the queue table and its limits. The arguments have been validated.
#pragma once

#include <span>

#include "allocator/books.hpp"

namespace capsched::alloc {

void set_queues(Books& books, std::span<const QueueSpec> specs);
void set_limits(Books& books, LabelId label, std::span<const QueueLimits> limits);

}  // namespace capsched::alloc
