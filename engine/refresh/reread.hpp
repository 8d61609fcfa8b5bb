// The properties that a running ResourceManager has once it has read its files again.
#pragma once

#include <memory>
#include <string>

#include "config/keys.hpp"
#include "engine/queues/queue_tree.hpp"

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

/// The value of a key of the table, or its default, in one spelling for each number and boolean. Empty if
/// there is neither.
[[nodiscard]] std::string value_as_read(const Configuration& configuration, const std::string& key,
                                        const KeySpec& spec, HadoopVersion version);

/// What to print for that value of the key. A variable can be any key, a secret one too, so it is left as
/// typed unless it gives a number or a boolean.
[[nodiscard]] std::string value_to_show(const Configuration& configuration, const std::string& key,
                                        const std::string& value);

}  // namespace capsched
