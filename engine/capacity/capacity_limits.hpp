// Which maximum-capacity keys keep a queue from what it needs, for the fixes that have to name them.
#pragma once

#include <optional>
#include <string>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

struct LowMaximums {
  std::string cause;     ///< of the nearest key: root.a.maximum-capacity is "0"
  std::string remedy;    ///< for every key that is in the way: raise KEY and raise KEY
  SourceLocation where;  ///< the nearest key
  bool omits = false;    ///< it has no entry for a needed resource, which legacy mode takes for 0
};

/// The keys, of the queue and its ancestors, that hold its maximum below `needed`. Nothing if its maximum
/// is enough, or if raising keys cannot make it so.
[[nodiscard]] std::optional<LowMaximums> low_maximums(const QueueTree& tree, const Resolution& resolution,
                                                      QueueId queue, LabelId label, const Resources& needed);

/// The queue, of this one and its ancestors, whose maximum of a resource is lowest, so that this one can grow
/// no further. In legacy mode a maximum can pass the parent's. Of equals, the deepest.
[[nodiscard]] QueueId lowest_maximum(const QueueTree& tree, const Resolution& resolution, QueueId queue,
                                     LabelId label, std::size_t type);

/// The least of each counted resource that a container takes.
[[nodiscard]] Resources smallest_container(const QueueTree& tree);

}  // namespace capsched
