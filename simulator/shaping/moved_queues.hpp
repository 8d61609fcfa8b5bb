// Finds, in a configuration, the queues where applications have run before.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/queues/queue_tree.hpp"
#include "simulator/workload.hpp"

namespace capsched::code {
inline constexpr std::string_view kQueueMoved = "QUEUE_MOVED";
inline constexpr std::string_view kQueueGone = "QUEUE_GONE";
}  // namespace capsched::code

namespace capsched::sim {

/// New queues by the old ones, which are paths or short names.
using Renames = std::map<std::string, std::string>;

/// The path of the leaf that each application lands in, or else the name that it asks for.
[[nodiscard]] std::vector<std::string> landing_queues(const QueueTree& tree, const Workload& workload);

/// Sends an application whose queue is no leaf of `tree` to that queue's new name. Failing that, a placed one
/// goes to the only leaf of the same short name. `earlier` is landing_queues() in a tree that `tree`
/// replaces, or empty. Returns warnings on the guesses, and on the queues that stay unknown.
[[nodiscard]] Diagnostics follow_moved_queues(const QueueTree& tree, const Renames& renames,
                                              const std::vector<std::string>& earlier, Workload& workload);

}  // namespace capsched::sim
