#include "plan/scheduler/headroom.hpp"

#include "engine/capacity/resolve.hpp"

namespace capsched::scheduling {

void Headroom::update_all() {
  const std::size_t queues = host_.tree().queues.size();
  headroom_.resize(queues);
  used_.resize(queues);
  set_aside_.resize(queues);
  for (std::size_t at = 0; at < queues; ++at) {
    used_[at] = host_.allocator().queue_usage(id_at<QueueId>(at), kNoLabel);
    update(id_at<QueueId>(at));
  }
}

void Headroom::update_down_to(QueueId queue) {
  if (queue != kRootQueue) update_down_to(host_.tree()[queue].parent);
  used_[index_of(queue)] = host_.allocator().queue_usage(queue, kNoLabel) - set_aside_[index_of(queue)];
  update(queue);
}

/// Its usage and its parent are up to date.
void Headroom::update(QueueId queue) {
  const std::size_t at = index_of(queue);
  const std::size_t parent = index_of(host_.tree()[queue].parent);
  headroom_[at] = queue == kRootQueue ? host_.total()
                                      : headroom_of(host_.tree(), host_.resolution(), host_.total(), queue,
                                                    headroom_[parent], used_[parent] - used_[at]);
}

void Headroom::set_aside(QueueId leaf, const Resources& amounts) {
  for (QueueId queue = leaf;; queue = host_.tree()[queue].parent) {
    set_aside_[index_of(queue)] += amounts;
    if (queue == kRootQueue) return;
  }
}

}  // namespace capsched::scheduling
