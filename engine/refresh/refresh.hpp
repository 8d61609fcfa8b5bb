// What `yarn rmadmin -refreshQueues` makes of new files, given the tree that is running.
#pragma once

#include "engine/queues/queue_tree.hpp"
#include "engine/start_up/start_up.hpp"
#include "labels/label_totals.hpp"

namespace capsched {

/// Hadoop takes the refresh if none of the diagnostics is an error; otherwise `running` stays in force.
///
/// The result's tree is the one that stands afterwards, and can be refreshed in turn. It differs from a
/// fresh start's in the order of each `children`, in states, and in the settings that are read only at
/// start. Every STOPPED queue is taken to be drained. Auto-created queues are not in
/// it: the caller makes them again. Throws InputError past a limit.
[[nodiscard]] StartUp refresh(const QueueTree& running, const Configuration& files,
                              const LabelTotals& cluster);

}  // namespace capsched
