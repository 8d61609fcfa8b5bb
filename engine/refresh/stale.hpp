// The old guarantees that Hadoop fails to clear at a refresh.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/queues/queue_tree.hpp"

namespace capsched {

inline constexpr std::string_view kStaleFix =
    "restart the ResourceManager afterwards; to take a label away, set its capacity to 0";

/// The paths of the queues of `next` whose guarantee can differ from that after a restart.
[[nodiscard]] std::vector<std::string> stale_queues(const QueueTree& running, const QueueTree& next);

/// Makes `next` resolve with what the old weights leave behind. Labels that it drops stay dropped.
void keep_stale_shares(const QueueTree& running, QueueTree& next);

}  // namespace capsched
