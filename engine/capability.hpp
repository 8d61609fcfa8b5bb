// Hard caps on queues, and the check of all capsched.* keys, which stock Hadoop ignores.
#pragma once

#include <string>
#include <string_view>

#include "engine/capacity/resolution.hpp"
#include "engine/lending_limit.hpp"
#include "engine/own_queue_keys.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// The most that a subtree may use, by resource type. A type that is not named has no cap.
using Capability = NamedAmounts;

class Capabilities : public OwnQueueSettings<Capability> {
 public:
  Capabilities() = default;
  /// A key that cannot be read caps nothing. `tree` need not outlive this.
  explicit Capabilities(const QueueTree& tree);
};

[[nodiscard]] std::string capability_key(std::string_view path, std::string_view label);

/// Warnings only, so Hadoop's verdict stands. `resolution` is null without a cluster.
[[nodiscard]] Diagnostics check_own_keys(const QueueTree& tree, const Resolution* resolution);

}  // namespace capsched
