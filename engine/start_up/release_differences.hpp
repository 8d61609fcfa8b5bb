// Whether older Hadoop releases judge a configuration otherwise.
#pragma once

#include "engine/queues/queue_tree.hpp"
#include "engine/start_up/start_up.hpp"

namespace capsched {

/// A note for each other release whose verdict differs from that of `started`, with its first reason.
[[nodiscard]] Diagnostics release_differences(const StartUp& started);

}  // namespace capsched
