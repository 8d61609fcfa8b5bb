// Which queues have some kind of application below them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan/scheduler/hosted_cluster.hpp"

namespace capsched::scheduling {

/// Counts by leaf, and lists the leaves whose count is above 0 with their ancestors. So a pass over the list
/// does not grow with the idle queues.
class QueueTally {
 public:
  /// Returns whether the leaf has joined the list.
  bool add(const QueueTree& tree, QueueId leaf);
  void remove(const QueueTree& tree, QueueId leaf);
  /// Every leaf on the list is in `tree`.
  void follow_queues(const QueueTree& tree, const Renumbering& moved);

  [[nodiscard]] int count(QueueId leaf) const {
    return index_of(leaf) < entries_.size() ? entries_[index_of(leaf)].count : 0;
  }
  /// In an order that depends only on the calls so far.
  [[nodiscard]] std::span<const QueueId> queues() const { return listed_; }

 private:
  struct Entry {
    int count = 0;               ///< of a parent: its children on the list
    std::uint32_t position = 0;  ///< in the list
  };

  std::vector<Entry> entries_;  ///< by QueueId
  std::vector<QueueId> listed_;
};

}  // namespace capsched::scheduling
