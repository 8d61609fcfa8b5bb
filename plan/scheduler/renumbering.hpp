// How queue ids change when the tree does.
#pragma once

#include <optional>
#include <vector>

#include "engine/queues/queue_tree.hpp"

namespace capsched::scheduling {

/// By old id, the new one, or nothing for a queue that is gone. Empty if queues were only appended.
using Renumbering = std::vector<std::optional<QueueId>>;

/// A queue is known by its path.
[[nodiscard]] inline Renumbering renumbering(const QueueTree& before, const QueueTree& after) {
  Renumbering moved;
  for (const Queue& queue : before.queues) {
    const auto found = queue.shadowed ? after.by_path.end() : after.by_path.find(queue.path);
    moved.push_back(found == after.by_path.end() ? std::nullopt : std::optional(found->second));
  }
  return moved;
}

}  // namespace capsched::scheduling
