// Which key to change, to lift a limit. A queue's own key is often not it: the limit may be inherited, come
// from a template, or be a share of something that is itself too small.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/keys.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched::remedy {

/// The queue's own key or, if it is auto-created, the template's.
[[nodiscard]] std::string own(const QueueTree& tree, const Queue& queue, Key key,
                              std::string_view label = "");

// These two are empty where only more nodes would help.
/// Raises the queue's maximum of a resource.
[[nodiscard]] std::string maximum(const QueueTree& tree, const Queue& queue, std::string_view label,
                                  std::size_t resource);
/// Raises the most that a user can ever hold. `guarantee` is the leaf's on the label.
[[nodiscard]] std::string user_ceiling(const QueueTree& tree, const Queue& leaf, std::string_view user,
                                       std::string_view label, std::size_t resource,
                                       const Resources& guarantee);

/// Where the user's weight in the leaf is set.
[[nodiscard]] std::string user_weight(const QueueTree& tree, const Queue& leaf, std::string_view user);
[[nodiscard]] std::string parallel_apps(const QueueTree& tree, const Queue& queue);
/// Where the leaf's default label is set.
[[nodiscard]] std::string default_label(const QueueTree& tree, const Queue& leaf);
/// The queue that sets `key`, one of the two disable_preemption, to true for this one, if any does.
[[nodiscard]] std::optional<QueueId> preemption_disabler(const QueueTree& tree, QueueId queue, Key key);

// Each of the keys that these give is in the way.
/// Makes the queue's guarantee that many times larger. The highest queue's comes first.
[[nodiscard]] std::vector<std::string> guarantee(const QueueTree& tree, const Queue& queue,
                                                 std::string_view label, double growth);
/// The highest queue's comes first, since a child's labels must be among its parent's.
[[nodiscard]] std::vector<std::string> label_access(const QueueTree& tree, const Queue& queue,
                                                    std::string_view label);
/// Lets the leaf have a container with that much of a resource.
[[nodiscard]] std::vector<std::string> largest_container(const QueueTree& tree, const Queue& leaf,
                                                         std::size_t resource, Amount needed);
[[nodiscard]] std::vector<std::string> lifetime(const QueueTree& tree, const Queue& leaf);

}  // namespace capsched::remedy
