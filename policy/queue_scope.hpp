// The queues that a policy's pattern stands for, those that could be auto-created included.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/queues/queue_tree.hpp"
#include "policy/policy.hpp"

namespace capsched::policy {

/// A queue that exists, or one of those that a parent could create.
struct ScopedQueue {
  std::string path;
  bool exists = true;
  bool is_leaf = true;
};

class QueueScope {
 public:
  /// `tree` must outlive it. Throws InputError if the pattern, from that line, matches no queue.
  QueueScope(const QueueTree& tree, const std::string& pattern, const Policy& policy, int line);

  /// Those that the pattern itself matches.
  [[nodiscard]] std::vector<ScopedQueue> matched() const;
  /// The leaves among those, and below them.
  [[nodiscard]] std::vector<ScopedQueue> leaves() const;
  [[nodiscard]] bool names(std::string_view path) const;
  /// Whether it names the queue, or one above it.
  [[nodiscard]] bool covers(std::string_view path) const;

 private:
  void add_creatable(const std::string& parent, int levels_left);

  const QueueTree& tree_;
  std::string pattern_;
  bool is_path_ = false;  ///< a queue's name may have a * in it
  std::vector<ScopedQueue> covered_;
};

/// The tree as it is once that leaf has been created, with any parents. Nothing if Hadoop would not create
/// it.
[[nodiscard]] std::optional<QueueTree> with_leaf(const QueueTree& tree, const std::string& path);

}  // namespace capsched::policy
