// How queue ids change when the tree does.
#pragma once

#include <optional>
#include <vector>

#include "capsched/ids.hpp"

namespace capsched::sim {

/// By old id, the new one, or nothing for a queue that is gone. Empty if queues were only appended.
using Renumbering = std::vector<std::optional<QueueId>>;

}  // namespace capsched::sim
