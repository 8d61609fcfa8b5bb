#include "plan/scheduler/queue_tally.hpp"

#include <utility>

namespace capsched::scheduling {

bool QueueTally::add(const QueueTree& tree, QueueId leaf) {
  entries_.resize(tree.queues.size());
  for (QueueId queue = leaf; entries_[index_of(queue)].count++ == 0; queue = tree[queue].parent) {
    entries_[index_of(queue)].position = static_cast<std::uint32_t>(listed_.size());
    listed_.push_back(queue);
    if (queue == kRootQueue) break;
  }
  return count(leaf) == 1;
}

void QueueTally::remove(const QueueTree& tree, QueueId leaf) {
  for (QueueId queue = leaf; --entries_[index_of(queue)].count == 0; queue = tree[queue].parent) {
    const std::uint32_t position = entries_[index_of(queue)].position;
    entries_[index_of(listed_.back())].position = position;
    listed_[position] = listed_.back();
    listed_.pop_back();
    if (queue == kRootQueue) break;
  }
}

void QueueTally::follow_queues(const QueueTree& tree, const Renumbering& moved) {
  const QueueTally before = std::exchange(*this, {});
  for (const QueueId old : before.listed_) {
    const QueueId queue = moved[index_of(old)].value_or(kRootQueue);
    if (!tree[queue].is_leaf()) continue;
    add(tree, queue);
    entries_[index_of(queue)].count = before.count(old);
  }
}

}  // namespace capsched::scheduling
