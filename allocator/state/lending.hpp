// Lending limits: what a queue does not use of its unlent guarantee stays free of other queues' containers.
//
// To the queues above it, that room counts as if it were in use. Its own containers fill it at no cost to
// them.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <ranges>

#include "allocator/base/saturating.hpp"
#include "allocator/state/audit.hpp"

namespace capsched::alloc {

/// All its data lies in the records.
class Lending {
 public:
  /// Call it when the label's limits or the queues have changed.
  static void mark_stale(const Partition& partition) { partition.lending.edit().stale = true; }

  /// Reads the limits again if they are stale. Returns whether it did.
  static bool refresh(const SchedulerState& state, const Partition& partition) {
    if (!partition.lending->stale) return false;
    partition.lending.edit() = {};
    for (const auto& queue : partition.queues) {
      if (queue) queue->kept.edit().reset();
    }
    // Children come after their parents in the table.
    for (std::size_t at = partition.limits.size(); at-- > 1;) {
      const Resources& unlent = partition.limits[at].unlent;
      const PartitionQueue* queue = partition.find(id_at<QueueId>(at));
      if (unlent.is_zero() && (queue == nullptr || !*queue->kept)) continue;
      add(state, state.on(partition, state.queues()[at]), unlent);
      partition.lending.edit().any = true;
    }
    return true;
  }

  /// The usage of the leaf and its ancestors has changed.
  [[gnu::noinline]] static void follow_usage(const PartitionQueue& leaf) {
    for (const PartitionQueue* queue = &leaf; queue->parent != nullptr; queue = queue->parent) {
      if (*queue->kept) update(*queue);
    }
  }

  static void audit(Audit& audit) {
    audit.queues([&](const PartitionQueue& queue) {
      if (!*queue.kept || queue.parent == nullptr) return;
      const KeptRoom& kept = **queue.kept;
      for (std::size_t type = 0; type < kept.idle.size(); ++type)
        audit.expect(kept.idle[type] == idle_in(queue, type), "the room that it does not lend");
    });
  }

 private:
  // It is made below, as non-const.
  static KeptRoom& edit(const PartitionQueue& queue) { return const_cast<KeptRoom&>(**queue.kept); }

  static Amount idle_in(const PartitionQueue& queue, std::size_t type) {
    return std::max((*queue.kept)->unlent[type] - queue.used()[type], (*queue.kept)->idle_below[type]);
  }

  static void add(const SchedulerState& state, const PartitionQueue& queue, const Resources& unlent) {
    const Amounts none(state.types());
    for (const PartitionQueue* each : {&queue, queue.parent}) {
      if (!*each->kept) each->kept.edit() = std::make_unique<KeptRoom>(KeptRoom{none, none, none, none});
    }
    KeptRoom& kept = edit(queue);
    Amounts& of_siblings = edit(*queue.parent).unlent_below;
    for (std::size_t type = 0; type < state.counted(); ++type) {
      // So that no sum leaves the range of Amounts.
      const Amount most = kMaxAmount / std::ssize(state.queues());
      kept.unlent[type] = std::max(std::clamp<Amount>(unlent[type], 0, most), kept.unlent_below[type]);
    }
    of_siblings.add(kept.unlent);
    update(queue);
  }

  static void update(const PartitionQueue& queue) {
    KeptRoom& kept = edit(queue);
    for (std::size_t type = 0; type < kept.idle.size(); ++type) {
      const Amount idle = idle_in(queue, type);
      edit(*queue.parent).idle_below[type] += idle - std::exchange(kept.idle[type], idle);
    }
  }
};

/// The most that the queue's subtree can hold, on nodes or in kept room.
inline Amount limit_on_label(const PartitionQueue& queue, std::size_t type) {
  return std::min(queue.limit(type), queue.partition->total()[type]);
}

struct LendingRefusal {
  const PartitionQueue* queue;  ///< under whose limit the room is kept
  std::size_t resource;
  Amount left;  ///< for the leaf
};

/// The lowest queue above the leaf where `count` containers would take room that other queues do not lend.
/// `taken` says what else counts against a queue's limit, and `is_empty` judges as if nothing ran.
[[gnu::noinline]] std::optional<LendingRefusal> lending_refusal(const PartitionQueue& leaf,
                                                                const Amounts& size, std::int64_t count,
                                                                bool is_empty, const auto& taken) {
  std::optional<LendingRefusal> lowest;
  for (std::size_t type = 0; type < size.size(); ++type) {
    const PartitionQueue* end = lowest ? lowest->queue : nullptr;
    const Amount needed = times(size[type], count);
    Amount own = 0;  // of the kept room, what is the leaf's to use
    for (const PartitionQueue* queue = &leaf; queue != end && needed > own; queue = queue->parent) {
      const KeptRoom* kept = queue->kept->get();
      if (kept == nullptr) continue;
      const Amount below = (is_empty ? kept->unlent_below : kept->idle_below)[type];
      const Amount left = limit_on_label(*queue, type) - taken(*queue, type) - below + own;
      if (below > own && needed > left) {
        lowest = {queue, type, std::max<Amount>(left, 0)};
        break;
      }
      own += (is_empty ? kept->unlent : kept->idle)[type] - below;
    }
  }
  return lowest;
}

/// The same, beside what the queues use.
inline std::optional<LendingRefusal> lending_refusal(const PartitionQueue& leaf, const Amounts& size,
                                                     std::int64_t count) {
  if (!leaf.partition->keeps_room()) return std::nullopt;
  return lending_refusal(leaf, size, count, false,
                         [](const PartitionQueue& queue, std::size_t type) { return queue.used()[type]; });
}

/// The same, were nothing running.
inline std::optional<LendingRefusal> never_lent(const PartitionQueue& leaf, const Amounts& size) {
  if (!leaf.partition->keeps_room()) return std::nullopt;
  return lending_refusal(leaf, size, 1, true, [](const PartitionQueue&, std::size_t) { return Amount{0}; });
}

/// What lending_refusal() leaves to the queues on a path, worked out from the root down.
class LentRoom {
 public:
  explicit LentRoom(const Amounts& most) : left_(most), sure_(most) {}

  /// The root, or a child of the last queue, which must keep room or be above one that does.
  void enter(const PartitionQueue& queue, std::size_t counted) {
    const KeptRoom* kept = queue.kept->get();
    for (std::size_t type = 0; type < counted; ++type) {
      const Amount below = kept != nullptr ? kept->idle_below[type] : 0;
      if (queue.parent != nullptr) {
        const Amount idle = kept != nullptr ? kept->idle[type] : 0;
        if ((*queue.parent->kept)->idle_below[type] > idle) sure_[type] = left_[type];
        left_[type] += idle - below;
        sure_[type] += idle - below;
      }
      if (below > 0)
        left_[type] =
            std::clamp<Amount>(limit_on_label(queue, type) - queue.used()[type] - below, 0, left_[type]);
    }
  }

  /// For the last queue if it is a leaf, and else for those below it that keep nothing.
  [[nodiscard]] Amounts without_own(const PartitionQueue& queue) const {
    Amounts room = sure_;
    for (std::size_t type = 0; *queue.kept && type < room.size(); ++type) {
      if ((*queue.kept)->idle_below[type] > 0) room[type] = left_[type];
    }
    return room;
  }

 private:
  Amounts left_;  // under all queues so far
  Amounts sure_;  // under those where a queue off the path keeps room: only they refuse
};

/// Names the queue that keeps the most from the leaf, and says in `used` how much all of them do.
inline Wait stopped_by_lending(const PartitionQueue& leaf, const LendingRefusal& refusal, Amount needed,
                               WaitCause cause) {
  const std::size_t type = refusal.resource;
  Wait wait{.label = leaf.partition->label,
            .cause = cause,
            .queue = refusal.queue->id(),
            .resource = type,
            .needed = needed,
            .limit = refusal.left};
  Amount most = 0;
  for (const auto& queue : leaf.partition->queues) {
    if (!queue || !*queue->kept || leaf.lies_in(*queue) || !queue->lies_in(*refusal.queue)) continue;
    const KeptRoom& kept = **queue->kept;
    const Amount own = cause == WaitCause::kLendingLimit ? kept.idle[type] - kept.idle_below[type]
                                                         : kept.unlent[type] - kept.unlent_below[type];
    wait.used += own;
    if (own > most) wait.queue = queue->id();
    most = std::max(most, own);
  }
  return wait;
}

}  // namespace capsched::alloc
