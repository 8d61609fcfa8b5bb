// Parks a gang that cannot start where the end of its obstacle will find it, so that it holds up nobody.
#pragma once

#include <list>
#include <optional>
#include <utility>
#include <vector>

#include "allocator/gang/domain_watches.hpp"
#include "allocator/state/limits.hpp"

namespace capsched::alloc {

class WaitingGangs {
 public:
  WaitingGangs(const SchedulerState& state, const GangPlanner& planner, DemandIndex& demand)
      : state_(state), planner_(planner), demand_(demand), watches_(state, planner, demand) {}

  /// For a gang whose turn it is: the plan for its next proposal, or nothing once it is parked.
  [[gnu::noinline]] std::optional<NodeList> plan_or_park(const Ask& ask) {
    Label& label = labels_[ask.partition()];
    const std::int64_t count = ask.batch();
    if (watches_.park_if_watched(ask)) return std::nullopt;
    std::optional<QueueRefusal> by_queue = queue_refusal(ask, count);
    if (!by_queue) by_queue = headroom_refusal(ask, count);
    if (by_queue && !by_queue->by_lending) {
      park_at_queue(ask, *by_queue);
      return std::nullopt;
    }
    if (!by_queue && !takes_user_hold(state_, ask, count) && state_.containers().has_room(count)) {
      if (const auto refusal = user_refusal(state_, ask, count)) {
        // Waiting for nodes costs the others less, so that comes first.
        if (!watches_.park_and_watch(ask)) park_at_user_limit(ask, *refusal);
        return std::nullopt;
      }
      if (auto plan = planner_.plan(ask)) return plan;
      if (watches_.park_and_watch(ask)) return std::nullopt;
    }
    demand_.park(ask, label.unwatched, ordinal(times(ask.size[kMemory], count)));
    return std::nullopt;
  }

  void follow(const Node& node) { watches_.follow(node); }
  /// Room has been freed on the label's nodes.
  void follow_freed_room(const Partition& partition) {
    if (Label* label = labels_.find(partition)) label->room_grew = any_room_grew_ = true;
  }

  /// The queue's headroom may have grown.
  [[gnu::noinline]] void follow_headroom(const PartitionQueue& queue) {
    AtQueue* at = queues_.find(queue);
    for (std::size_t type = 0; at != nullptr && type < at->by_resource.size(); ++type)
      demand_.unpark_up_to(at->by_resource[type], ordinal(headroom(queue, type)));
  }

  /// The same for a leaf and its ancestors.
  void follow_path(const PartitionQueue& leaf) {
    if (queues_.unused()) return;
    for (const PartitionQueue* queue = &leaf; queue != nullptr; queue = queue->parent)
      follow_headroom(*queue);
  }

  void follow_user_limit(const PartitionQueue& leaf) {
    AtQueue* at = queues_.find(leaf);
    if (at != nullptr && !at->by_user.empty() && !std::exchange(at->to_review, true))
      to_review_.push_back(&leaf);
  }

  /// The label's nodes, limits or size classes have changed.
  void follow_refresh(const Partition& partition) {
    if (Label* label = labels_.find(partition)) demand_.unpark_up_to(label->unwatched);
    watches_.update(partition);
  }

  /// Domains span labels, and their tiers depend on all nodes: every gang that lacks room gets another try.
  void follow_topology() {
    watches_.end_all();
    for (const auto& partition : state_.partitions()) follow_freed_room(*partition);
  }

  /// Call it before the queues' records go. No gang waits at one by then.
  void forget_queues() {
    queues_.clear();
    to_review_.clear();
  }

  /// Brings back the gangs that may have become unblocked.
  void wake() {
    if (std::exchange(any_room_grew_, false) || !to_review_.empty()) wake_some();
  }

  void audit(Audit& audit) const {
    audit.partitions([&](const Partition& partition) {
      audit.check_ranking(labels_.of(partition).unwatched, "its list of waiting gangs");
      watches_.audit(audit, partition);
    });
    audit.queues([&](const PartitionQueue& queue) {
      const AtQueue& at = queues_.of(queue);
      for (const AtUserLimit& group : at.by_user) audit.check_ranking(group.gangs, "its waiting gangs");
      for (std::size_t type = 0; type < at.by_resource.size(); ++type)
        DomainWatches::check_list(audit, at.by_resource[type], headroom(queue, type));
    });
  }

 private:
  /// Gangs of one user and container size that the user limit stops once `started` containers have.
  struct AtUserLimit {  // NOLINT(bugprone-exception-escape): see Ranking.
    std::int64_t started = 0;
    WaitList gangs;
  };
  struct AtQueue {
    std::vector<WaitList> by_resource;  // that its limit refused, by the headroom that they need
    std::list<AtUserLimit> by_user;
    bool to_review = false;
  };
  // NOLINTNEXTLINE(bugprone-exception-escape): see Ranking.
  struct Label {
    WaitList unwatched;  // gangs that found no room and have no watch, by the memory that they need
    bool room_grew = false;
  };

  [[gnu::noinline]] void wake_some() {
    for (const PartitionQueue* leaf : to_review_) {
      AtQueue& at = queues_[*leaf];
      at.to_review = false;
      at.by_user.remove_if([&](AtUserLimit& group) {
        if (!group.gangs.empty() && !user_refusal_after(state_, *group.gangs.front().item, group.started))
          demand_.unpark_up_to(group.gangs);
        return group.gangs.empty();
      });
    }
    to_review_.clear();
    for (const auto& partition : state_.partitions()) {
      Label* label = labels_.find(*partition);
      if (label == nullptr || !std::exchange(label->room_grew, false)) continue;
      if (!label->unwatched.empty()) {
        const Amount left = partition->root()->max[kMemory] - partition->root()->used()[kMemory];
        for (const Ask* gang : label->unwatched.collect(partition->open_nodes().mask(), ordinal(left)))
          demand_.unpark(*gang);
      }
      if (watches_.is_behind(*partition)) watches_.update(*partition);
    }
  }

  void park_at_queue(const Ask& ask, const QueueRefusal& refusal) {
    std::vector<WaitList>& lists = queues_[*refusal.queue].by_resource;
    lists.resize(state_.types());
    demand_.park(ask, lists[refusal.resource], ordinal(times(ask.size[refusal.resource], ask.batch())));
  }

  // Until the user limit no longer stops it where it does now.
  void park_at_user_limit(const Ask& ask, const UserRefusal& refusal) {
    const std::int64_t count = ask.batch();
    std::list<AtUserLimit>& groups = queues_[ask.leaf()].by_user;
    for (AtUserLimit& group : groups) {
      const Ask* other = group.gangs.empty() || group.started >= count ? nullptr : group.gangs.front().item;
      if (other != nullptr && &other->user() == &ask.user() && other->size == ask.size)
        return demand_.park(ask, group.gangs, 0);
    }
    // The last container, if it is refused too, tends to stay so for longest.
    groups.push_back({user_refusal_after(state_, ask, count - 1) ? count - 1 : refusal.started});
    demand_.park(ask, groups.back().gangs, 0);
  }

  const SchedulerState& state_;
  const GangPlanner& planner_;
  DemandIndex& demand_;
  DomainWatches watches_;
  bool any_room_grew_ = false;
  SideTable<PartitionQueue, AtQueue> queues_;
  SideTable<Partition, Label> labels_;            // made when a gang first has a turn there
  std::vector<const PartitionQueue*> to_review_;  // leaves whose user limit may have stopped binding
};

}  // namespace capsched::alloc
