// The queue tree as one table for each label.
#pragma once

#include "cli/context.hpp"

namespace capsched::cli {

/// Shows `focus` with its ancestors and descendants: amounts if there is a cluster, shares if not.
void print_queue_tables(const Context& context, QueueId focus);

}  // namespace capsched::cli
