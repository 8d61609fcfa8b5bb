// The names of queues, in a release that knows no full paths.
#pragma once

#include "config/key_reader.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// Fills `by_name` with one queue for each name, and reports the leaves that share one. Hadoop registers the
/// ACLs of those queues alone, so the others lose theirs.
void give_out_names(QueueTree& tree, const KeyReader& scheduler);

}  // namespace capsched
