// Whether older Hadoop releases judge a configuration otherwise.
#pragma once

#include "engine/queue_tree.hpp"

namespace capsched {

/// A note for each other release whose verdict differs from that of `started`, with its first reason.
[[nodiscard]] Diagnostics release_differences(const StartUp& started);

}  // namespace capsched
