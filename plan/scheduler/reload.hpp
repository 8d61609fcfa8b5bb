// A refresh of the queues while applications run.
#pragma once

#include <span>
#include <string_view>

#include "capsched/result.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched::code {
inline constexpr std::string_view kReloadRefused = "RELOAD_REFUSED";
}  // namespace capsched::code

namespace capsched::scheduling {

/// The tree that stands after Hadoop has read `files`, with its auto-created queues; or why the refresh is
/// refused. `busy` has the leaves of the running tree that have applications.
[[nodiscard]] Result<QueueTree> reloaded(const QueueTree& running, const Configuration& files,
                                         const LabelTotals& totals, std::span<const QueueId> busy);

}  // namespace capsched::scheduling
