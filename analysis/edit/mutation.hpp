// The body of a PUT to /ws/v1/cluster/scheduler-conf.
#pragma once

#include <string>

#include "engine/queues/queue_tree.hpp"

namespace capsched::edit {

/// XML that leaves a mutable store, which holds the keys of `before`, with the scheduler's keys of `files`.
/// `after` is their tree. Throws InputError.
[[nodiscard]] std::string mutation(const QueueTree& before, const QueueTree& after,
                                   const Configuration& files);

}  // namespace capsched::edit
