// The properties that a running ResourceManager has once it has read its files again.
#pragma once

#include <memory>
#include <string>

#include "engine/queue_tree.hpp"

namespace capsched {

/// The new files without core-site.xml, and with the running value of each key that is read only at start.
[[nodiscard]] std::shared_ptr<const Configuration> reread(const QueueTree& tree, const Configuration& files);

/// What the new files say and a refresh ignores or cannot take, apart from the queues.
[[nodiscard]] Diagnostics check_unread(const QueueTree& running, const Configuration& files);

/// A copy of `files` with another `site`, and with `properties` left for the caller to fill.
[[nodiscard]] std::shared_ptr<Configuration> without_properties(const Configuration& files,
                                                                const Properties& site);

/// A property's value with its variables replaced, or as typed if Hadoop would give up on them.
[[nodiscard]] std::string expanded(const Configuration& configuration, const Property& property);

}  // namespace capsched
