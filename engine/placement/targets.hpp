// Whether the path that a rule names is a leaf, or could become one.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// Why a path is of no use.
struct Obstacle {
  std::string cause;  ///< a clause: "root.a is a parent"
  std::string fix;
  bool is_unknown_queue = false;  ///< the name is no queue's, or more than one's
};

/// A path cut at its last dot, with both sides trimmed.
struct SplitPath {
  std::optional<std::string> parent;
  std::string leaf;

  explicit SplitPath(std::string_view path);
  [[nodiscard]] std::string whole() const { return parent ? *parent + "." + leaf : leaf; }
  [[nodiscard]] bool has_empty_part() const;
};

struct Target {
  std::string path;  ///< in full, if there is no obstacle
  std::optional<Obstacle> obstacle;
  /// In a release without full paths: the name that is looked up. `path` is only what to create if that
  /// fails.
  std::string name = {};
};

/// For a name that QueueTree::find does not know: it is ambiguous, or there is no such queue.
[[nodiscard]] Obstacle not_found(const QueueTree& tree, const std::string& name);
/// The same for a full path, saying also that its parent creates no queues.
[[nodiscard]] Obstacle not_creatable(const QueueTree& tree, const std::string& path);
[[nodiscard]] Obstacle not_a_leaf(const QueueTree& tree, const Queue& parent);

/// What Hadoop 3.4 and later make of a rule's path once its variables are replaced.
[[nodiscard]] Target find_target(const QueueTree& tree, std::string_view path, bool may_create);

/// In a release without full paths: whether a mapping's target stands for a leaf under a managed parent.
/// If not, all of it is taken for a queue's name.
[[nodiscard]] bool names_managed_leaf(const QueueTree& tree, std::string_view target);

/// Whether a part of the path is a variable.
[[nodiscard]] bool has_variable(std::string_view path);

/// The check of a rule's path at start, as the tree's release makes it.
[[nodiscard]] std::optional<Obstacle> check_target(const QueueTree& tree, const Rule& rule);

}  // namespace capsched
