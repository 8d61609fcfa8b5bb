#include "plan/scheduler/headroom.hpp"

#include <algorithm>

#include "engine/limits/am_limit.hpp"

namespace capsched::scheduling {

void Headroom::update_below(QueueId top, std::span<const QueueId> occupied) {
  const std::vector<Queue>& queues = host_.tree().queues;
  while (records_.size() < queues.size()) records_.push_back({queues[records_.size()].parent});
  records_[index_of(top)].last_as_top = ++updates_;
  last_top_ = top;
  for (const QueueId queue : occupied) {
    if (!was_updated(queue)) continue;
    Record& record = records_[index_of(queue)];
    record.held = held_now(queue);
    record.held_in = updates_;
  }
}

bool Headroom::was_updated(QueueId queue) const {
  // A parent's id is below its children's.
  if (last_top_ == kRootQueue) return true;
  while (queue > last_top_) queue = records_[index_of(queue)].parent;
  return queue == last_top_;
}

/// No later update has covered a queue between the leaf and the top of its last one, so their notes stand.
const Resources& Headroom::of(QueueId leaf) const {
  std::int64_t last = 0;
  for (QueueId queue = leaf; queue != kRootQueue;) {
    queue = records_[index_of(queue)].parent;
    last = std::max(last, records_[index_of(queue)].last_as_top);
  }
  const Record& record = records_[index_of(leaf)];
  if (record.known_in < last) take(leaf, told_in(last, leaf));
  return record.headroom;
}

Resources Headroom::told_in(std::int64_t update, QueueId queue) const {
  const Record& own = records_[index_of(queue)];
  const Record& parent = records_[index_of(own.parent)];
  if (parent.known_in != update) {
    parent.headroom = parent.last_as_top == update ? host_.total() : told_in(update, own.parent);
    parent.known_in = update;
  }
  Resources siblings_hold = parent.held_in == update ? parent.held : Resources();
  if (own.held_in == update) siblings_hold -= own.held;
  return told(queue, parent.headroom, siblings_hold);
}

Resources Headroom::told_now(QueueId queue) const {
  if (queue == kRootQueue) return host_.total();
  const Record& own = records_[index_of(queue)];
  return told(
      queue, told_now(own.parent),
      held_now(own.parent) - records_[index_of(own.parent)].set_aside - held_now(queue) + own.set_aside);
}

Resources Headroom::told(QueueId queue, const Resources& parent_headroom,
                         const Resources& siblings_hold) const {
  return headroom_under(host_.tree().settings, host_.total(), parent_headroom,
                        host_.figures(records_[index_of(queue)].parent, kNoLabel).max, siblings_hold,
                        host_.figures(queue, kNoLabel).max);
}

void Headroom::visit(QueueId leaf, const Resources& told) { take(leaf, told); }

void Headroom::take(QueueId leaf, const Resources& told) const {
  const Record& record = records_[index_of(leaf)];
  record.headroom =
      leaf_headroom(host_.tree().settings, host_.total(), told, host_.figures(leaf, kNoLabel).max);
  record.known_in = updates_;
}

Resources Headroom::held_now(QueueId queue) const {
  Resources held = host_.allocator().queue_usage(queue, kNoLabel);
  if (host_.predicts_hadoop()) held += host_.allocator().queue_reserved(queue, kNoLabel);
  return held;
}

void Headroom::set_aside(QueueId leaf, const Resources& amounts) {
  for (QueueId queue = leaf;; queue = records_[index_of(queue)].parent) {
    records_[index_of(queue)].set_aside += amounts;
    if (queue == kRootQueue) return;
  }
}

}  // namespace capsched::scheduling
