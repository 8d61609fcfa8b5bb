// The capsched.* keys, which stock Hadoop ignores: hard caps on queues, and the names of topology tiers.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// The most that a subtree may use, by resource type. A type that is not named has no cap.
using Capability = std::map<std::size_t, Amount>;

/// Kept by path, so they also hold for a queue that is auto-created later, or that outlives auto-creation.
class Capabilities {
 public:
  Capabilities() = default;
  /// A key that cannot be read caps nothing. `tree` need not outlive this.
  explicit Capabilities(const QueueTree& tree);

  /// Null if the queue has none on that label.
  [[nodiscard]] const Capability* find(const Queue& queue, std::string_view label) const;
  [[nodiscard]] const Capability* find(std::string_view path, std::string_view label) const;
  [[nodiscard]] bool is_empty() const { return by_key_.empty(); }
  /// Warnings on the keys that cap nothing.
  [[nodiscard]] const Diagnostics& faults() const { return faults_; }

 private:
  void read(const QueueTree& tree, const Property& property);

  std::map<std::string, Capability> by_key_;
  Diagnostics faults_;
};

[[nodiscard]] std::string capability_key(std::string_view path, std::string_view label);

/// "4 GiB, 0 vcores".
[[nodiscard]] std::string describe(const Capability& capability, const ResourceTypes& types);

/// Warnings only, so Hadoop's verdict stands. `resolution` is null without a cluster.
[[nodiscard]] Diagnostics check_own_keys(const QueueTree& tree, const Resolution* resolution);

}  // namespace capsched
