// Keeps track of the queues where an ask may cause head-of-line blocking.
#pragma once

#include "allocator/index/demand_index.hpp"

namespace capsched::alloc {

class BlockingIndex {
 public:
  struct QueuePart {
    /// What users below it who are over their limit want. Kept only on a label.
    [[nodiscard]] SizeMask limited() const { return limited_children.mask() | limited_users.mask(); }

    IndexEntry among_capped;
    Ranking<PartitionQueue, 1> capped;  ///< the children that are so
    IndexEntry among_limited;
    Ranking<PartitionQueue, 1> limited_children;
    Ranking<PartitionUser, 1> limited_users;
  };

  explicit BlockingIndex(DemandIndex& demand) : demand_(demand) {}

  /// For an ask that has something pending, and whose class, count or gang is new.
  void follow(const Ask& ask) {
    SizeMask& classes = classes_[ask.partition()];
    if (ask.gang || (classes & ask.size_class()) != 0) return;
    classes |= ask.size_class();
    demand_.mark_stale(ask.partition());
  }

  /// This and the next return whether anything has changed.
  bool follow(const PartitionUser& user) {
    const SizeMask wanted = wanted_over_limit(user);
    if (wanted == 0 && users_.of(user).mask == 0) return false;
    return queues_[*user.leaf].limited_users.place(
        user, users_[user], wanted == 0 ? IndexEntry{} : IndexEntry{user.index->apps.front().rank, wanted});
  }

  bool follow(const PartitionQueue& queue) {
    const QueueEntries& index = *queue.index;
    const QueuePart& part = of(queue);
    const SizeMask refused = (index.children.mask() | index.users.mask()) & ~index.within_limit;
    const SizeMask listed =
        part.capped.mask() | part.limited() | part.among_capped.mask | part.among_limited.mask;
    return (refused | listed) != 0 && update(queue);
  }

  void forget_queues() { queues_.clear(); }

  /// The classes that can block: all that an ask other than a gang has had.
  [[nodiscard]] SizeMask classes(const Partition& partition) const { return classes_.of(partition); }
  [[nodiscard]] const QueuePart& of(const PartitionQueue& queue) const { return queues_.of(queue); }
  /// Whether any ask on the label can be in another's way.
  [[nodiscard]] bool may_block(const Partition& partition) const {
    return partition.root() != nullptr && is_capped(*partition.root(), of(*partition.root()));
  }

  void audit(Audit& audit) const {
    audit.queues([&](const PartitionQueue& queue) {
      const QueuePart& part = of(queue);
      audit.check_ranking(part.capped, "its list of capped children");
      for (const PartitionUser* user : queue.users)
        audit.check_entry(part.limited_users, *user, users_.of(*user), wanted_over_limit(*user));
      if (queue.parent == nullptr) return;
      audit.check_entry(of(*queue.parent).limited_children, queue, part.among_limited, part.limited());
      audit.check_entry(of(*queue.parent).capped, queue, part.among_capped,
                        is_capped(queue, part) ? kAnySize : 0);
    });
  }

 private:
  [[gnu::noinline]] bool update(const PartitionQueue& queue) {
    QueuePart& part = queues_[queue];
    const bool capped = is_capped(queue, part);
    QueuePart& parent = queues_[*queue.parent];
    const bool changed = parent.capped.place(queue, part.among_capped, {queue.rank(), capped ? kAnySize : 0});
    return parent.limited_children.place(queue, part.among_limited, {queue.rank(), part.limited()}) ||
           changed;
  }

  /// Whether its own max, or one below it, refuses something that is wanted and that could block.
  bool is_capped(const PartitionQueue& queue, const QueuePart& part) const {
    const QueueEntries& index = *queue.index;
    const SizeMask wanted = index.children.mask() | index.users.mask() | part.limited();
    const SizeMask refused = wanted & index.within_capability & ~index.within_limit;
    return queue.accessible &&
           (!part.capped.empty() || (refused != 0 && (refused & classes(*queue.partition)) != 0));
  }

  static SizeMask wanted_over_limit(const PartitionUser& user) {
    return user.is_blocked() && user.leaf->partition->label != kNoLabel ? user.index->apps.mask() : 0;
  }

  DemandIndex& demand_;
  SideTable<Partition, SizeMask> classes_;
  SideTable<PartitionQueue, QueuePart> queues_;
  SideTable<PartitionUser, IndexEntry> users_;
};

}  // namespace capsched::alloc
