// Keeps who is next in order: asks in applications, in users, in leaves, in parents.
//
// Each level's entry carries the size classes that are wanted below it and that it does not forbid itself.
// Whatever is idle, at its max, over its user limit or parked has no entry, and no search meets it.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "allocator/base/saturating.hpp"
#include "allocator/index/common_blacklist.hpp"
#include "allocator/index/node_index.hpp"

namespace capsched::alloc {

class DemandIndex {
 public:
  DemandIndex(const SchedulerState& state, NodeIndex& nodes, Events& events)
      : state_(state), nodes_(nodes), events_(events) {}

  // Each updates one entry, and those above it as far as the change shows.
  [[gnu::noinline]] void update(const Ask& ask) {
    if (ask.home == nullptr) return;
    if (ask.home->index.edit().asks.place(ask, ask.index.edit().entry, {ask.rank(), wanted_by(ask)}))
      update(*ask.home);
    events_.indexed(ask);
  }

  [[gnu::noinline]] void update(const App& app) {
    for (const auto& part : app.partitions) update(*part);
  }

  [[gnu::noinline]] void update(const PartitionUser& user) {
    const PartitionQueue* queue = user.leaf;
    Ranking<PartitionApp, 8>& listed = queue->index.edit().fronts;
    const SizeMask before = listed.mask();
    UserEntries::Fronts fronts;
    for_fronts(user, [&](const PartitionApp& app, const IndexEntry& entry) {
      listed.place(app, app.index.edit().front, entry);
      fronts.push_back(&app);
    });
    for (const PartitionApp* app : user.index->fronts) {
      if (std::ranges::find(fronts, app) == fronts.end()) listed.place(*app, app->index.edit().front, {});
    }
    user.index.edit().fronts = fronts;
    bool changed = listed.mask() != before;
    for (; changed && queue != nullptr; queue = queue->parent) changed = update(*queue);
  }

  /// Only its own entry. Returns whether anything has changed that its parent's entry depends on.
  bool update(const PartitionQueue& queue) {
    IndexEntry& entry = queue.index.edit().entry;
    const SizeMask before = entry.mask;
    const IndexEntry wanted{{queue.rank().value, queue.rank().tie}, wanted_by(queue)};
    if (queue.parent == nullptr) {
      entry = wanted;
      return false;
    }
    queue.parent->index.edit().children.place(queue, queue.index.edit().ticket, entry, wanted);
    return entry.mask != before;
  }

  /// Call it when the ask begins or ceases to have something pending: only then is it in a size class.
  [[gnu::noinline]] void follow_pending(const Ask& ask) {
    const Partition& partition = ask.partition();
    SizeClasses& sizes = partition.demand.edit().sizes;
    if (ask.pending() > 0) {
      ask.index.edit().size_class = sizes.join(ask.size);
    } else {
      sizes.leave(ask.size);
    }
    if (sizes.take_change() || (ask.packs && !partition.nodes->packs)) {
      if (ask.packs) nodes_.start_packing(partition);
      nodes_.mark_stale(partition);
      mark_stale(partition);
    }
    update(ask);
  }

  /// Makes the label's size classes tell that many resource types apart, which is more than they do.
  void widen_size_classes(const Partition& partition, std::size_t types) {
    SizeClasses& sizes = partition.demand.edit().sizes = SizeClasses(state_.counted(), types);
    nodes_.mark_stale(partition);
    mark_stale(partition);
    for (const auto& [id, app] : state_.apps()) {
      for (const auto& [key, ask] : app.asks) {
        if (ask.pending() == 0 || &ask.partition() != &partition) continue;
        AskEntries& entries = ask.index.edit();
        entries.size_class = sizes.join(ask.size);
        if (entries.parked_in != nullptr)
          list_of(entries).place(ask, entries.parking, {entries.parking.rank, entries.size_class});
        update(ask);
      }
    }
  }

  /// Call it after the usage of the leaf and its ancestors has changed. It stops below `end`.
  [[gnu::noinline, gnu::flatten]] void rerank_path(const PartitionQueue& leaf,
                                                   const PartitionQueue* end = nullptr) {
    with_usual_count(state_.counted(), [&](auto counted) {
      for (const PartitionQueue* queue = &leaf; queue != end; queue = queue->parent) {
        measure(*queue, counted);
        update(*queue);
      }
    });
  }

  /// The same after a change of what is reserved or held under them. Held room counts as used.
  [[gnu::noinline]] void follow_headroom(const PartitionQueue& leaf) {
    for (const PartitionQueue* queue = &leaf; queue != nullptr; queue = queue->parent) measure_held(*queue);
    rerank_path(leaf);
  }

  /// Leaves that to rerank_paths(), since paths have queues in common.
  void rerank_path_later(const PartitionQueue& leaf) {
    if (!std::exchange(leaf.index.edit().unranked, true)) unranked_.push_back(&leaf);
  }

  /// Works out the own ranks of those leaves.
  void measure_unranked() {
    for (const PartitionQueue* leaf : unranked_) measure(*leaf);
  }

  /// Ranks those paths, and shows `visit` each leaf.
  void rerank_paths(const auto& visit) {
    for (std::size_t at = 0; at < unranked_.size(); ++at) {
      const PartitionQueue& leaf = *unranked_[at];
      leaf.index.edit().unranked = false;
      // What it shares with the next path is ranked with that one.
      rerank_path(leaf, at + 1 < unranked_.size() ? leaf.common_ancestor(*unranked_[at + 1]) : nullptr);
      visit(leaf);
    }
    unranked_.clear();
  }

  /// Call it before the queues' records go.
  void forget_queues() { unranked_.clear(); }

  /// Works out the queue's own rank, and leaves its entry alone.
  void measure(const PartitionQueue& queue) { measure(queue, state_.counted()); }

  /// Ranks it alone, after a change of its limits. Children go before their parents.
  void rerank(const PartitionQueue& queue) {
    QueueEntries& index = queue.index.edit();
    measure_held(queue);
    const bool guaranteed = queue.absolute_capacity > 0;
    index.standing = std::uint64_t{!guaranteed} << 63 | std::uint64_t{queue.queue->priority_rank}
                                                            << (32 + kSeatBits);
    index.served_at = guaranteed && queue.guarantee_share > 0 ? queue.guarantee_share : 1;
    // Of two equally served siblings the larger goes first, and then the one that is listed first.
    index.rank.tie =
        std::uint64_t{~std::bit_cast<std::uint32_t>(queue.absolute_capacity)} << 32 | index_of(queue.id());
    measure(queue);
    update(queue);
  }

  /// Asks for a refresh before the next decision, so that a batch of changes pays for it once.
  void mark_stale() { stale_ = true; }
  /// The same, and it is to go over all the label's queues.
  void mark_stale(const Partition& partition) { stale_ = partition.demand.edit().stale = true; }
  bool take_stale() { return std::exchange(stale_, false); }
  bool take_stale(const Partition& partition) { return std::exchange(partition.demand.edit().stale, false); }

  /// Takes the ask out of the index, to wait in `list` at that rank. The list must not move while it does.
  [[gnu::noinline]] void park(const Ask& ask, WaitList& list, std::uint64_t rank) {
    unpark(ask);
    AskEntries& entries = ask.index.edit();
    entries.parked_in = &list;
    entries.backing_off = &list == &backing_off_;
    list.place(ask, entries.parking, {{rank, ask.serial}, entries.size_class});
    update(ask);
  }

  void unpark(const Ask& ask) {
    if (ask.index->parked_in != nullptr) [[unlikely]]
      bring_back(ask);
  }

  /// Brings back the list's asks of at most that rank.
  void unpark_up_to(WaitList& list, std::uint64_t rank = kLastRank) {
    while (const Ask* ask = list.first_up_to(rank)) unpark(*ask);
  }

  /// Gives a parked ask another try, unless it is backing off.
  void reconsider(const Ask& ask) {
    if (!ask.is_backing_off()) unpark(ask);
  }

  /// Parks an ask whose proposal was rejected, for longer with each rejection in a row.
  void back_off(const Ask& ask) {
    if (ask.is_backing_off()) return;
    int& rejections = ask.index.edit().rejections;
    park(ask, backing_off_, ordinal(after(state_.now(), kFirstBackOff << rejections)));
    rejections = std::min(rejections + 1, kMaxDoublings);
  }

  void forgive_rejections(const Ask& ask) { ask.index.edit().rejections = 0; }
  void end_back_offs() { unpark_up_to(backing_off_, ordinal(state_.now())); }
  /// By the time of the next try.
  [[nodiscard]] const WaitList& backing_off() const { return backing_off_; }

  void audit(Audit& audit) const {
    audit.check_ranking(backing_off_, "the list of rejected asks");
    audit.asks([&](const Ask& ask) {
      const AskEntries& index = *ask.index;
      if (ask.home != nullptr) audit.check_entry(ask.home->index->asks, ask, index.entry, wanted_by(ask));
      if (index.parked_in != nullptr)
        audit.check_entry(*index.parked_in, ask, index.parking, index.parking.mask);
    });
    audit.apps([&](const App& app) {
      for (const auto& part : app.partitions) {
        const IndexEntry& entry = part->index->entry;
        audit.check_ranking(part->index->asks, "its order of asks");
        audit.check_entry(part->user->index->apps, *part, entry, wanted_by(*part));
        if (entry.mask == 0) continue;
        audit.expect(entry.rank == app.rank(), "its rank");
        audit.expect(std::ranges::includes(app.blacklist, part->partition->blacklisted_by_all->names),
                     "its label's common blacklist");
      }
    });
    audit.queues([&](const PartitionQueue& queue) {
      const QueueEntries& index = *queue.index;
      const SizeClasses& sizes = queue.partition->sizes();
      SizeMask wanted = queue.accessible ? sizes.fitting(queue.max, queue.used()) : 0;
      if (queue.capability.size() != 0) wanted &= sizes.within(queue.capability, queue.used());
      wanted &= index.children.mask() | index.fronts.mask();
      audit.expect(index.entry.mask == wanted, "what it wants");
      audit.expect(!queue.is_current() || index.keeps_headroom == queue.keeps_headroom(),
                   "its note of headroom");
      if (queue.parent != nullptr)
        audit.check_entry(queue.parent->index->children, queue, index.entry, wanted);
      audit.check_ranking(index.children, "its order of children");
      audit.check_ranking(index.fronts, "its order of users");
      for (const PartitionUser* user : queue.users) {
        audit.check_ranking(user->index->apps, "a user's order of applications");
        for_fronts(*user, [&](const PartitionApp& app, const IndexEntry& entry) {
          audit.check_entry(index.fronts, app, app.index->front, entry.mask);
          audit.expect(app.index->front == entry, "a user's rank");
        });
      }
    });
  }

 private:
  [[gnu::noinline]] void bring_back(const Ask& ask) {
    AskEntries& entries = ask.index.edit();
    list_of(entries).place(ask, entries.parking, {});
    entries.parked_in = nullptr;
    entries.backing_off = false;
    update(ask);
  }

  void update(const PartitionApp& app) {
    IndexEntry& entry = app.index.edit().entry;
    const bool competed = entry.mask != 0;
    if (app.user->index.edit().apps.place(app, entry, {app.app->rank(), wanted_by(app)})) update(*app.user);
    if (competed != (entry.mask != 0)) CommonBlacklist::follow(app);
    events_.indexed(app);
  }

  /// Hadoop's order of siblings: those with a guarantee by how much of it they use, as a float, then the
  /// others by how much of the label they use. Priority comes first among those on the same side of 100%.
  [[gnu::always_inline]] static void measure(const PartitionQueue& queue, auto counted) {
    QueueEntries& index = queue.index.edit();
    const Partition& partition = *queue.partition;
    index.used_share = ResourceCalculator::dominant_share(queue.used(), partition.total(), counted);
    if (queue.parent != nullptr) {
      const auto served = static_cast<float>((index.used_share + index.held_share) / index.served_at);
      index.rank.value = index.standing | std::uint64_t{served >= 1} << 62 |
                         std::uint64_t{std::bit_cast<std::uint32_t>(served)} << kSeatBits;
    }
    index.within_limit =
        queue.accessible ? partition.sizes().fitting_in_ample(queue.max, queue.used(), counted) : 0;
    if (queue.capability.size() != 0) [[unlikely]]
      index.within_limit &= partition.sizes().within(queue.capability, queue.used());
  }

  void measure_held(const PartitionQueue& queue) {
    queue.index.edit().keeps_headroom = queue.keeps_headroom();
    const QueueReserve& held = *queue.held;
    queue.index.edit().held_share =
        held.containers == 0 ? 0
                             : state_.calculator().dominant_share(held.headroom, queue.partition->total());
  }

  static constexpr Millis kFirstBackOff = 10;
  static constexpr int kMaxDoublings = 9;

  // What each level's entry should carry.
  static SizeMask wanted_by(const Ask& ask) {
    return ask.pending() > 0 && ask.index->parked_in == nullptr && !ask.is_forming() ? ask.size_class() : 0;
  }

  static SizeMask wanted_by(const PartitionApp& app) {
    return app.app->runnable() ? app.index->asks.mask() : 0;
  }

  static void for_fronts(const PartitionUser& user, const auto& visit) {
    const Ranking<PartitionApp>& apps = user.index->apps;
    SizeMask left = user.is_blocked() ? 0 : apps.mask();
    for (std::size_t count = 1; left != 0; ++count) {
      const auto& first = apps.first(left);
      const SizeMask mask = count == UserEntries::Fronts::static_capacity ? left : left & first.mask;
      left &= ~mask;
      visit(*first.item, IndexEntry{first.rank, mask});
    }
  }

  static SizeMask wanted_by(const PartitionQueue& queue) {
    return (queue.index->children.mask() | queue.index->fronts.mask()) & queue.index->within_limit;
  }

  // Whoever parked the ask had the list as non-const.
  static WaitList& list_of(const AskEntries& entries) { return const_cast<WaitList&>(*entries.parked_in); }

  const SchedulerState& state_;
  NodeIndex& nodes_;
  Events& events_;
  bool stale_ = false;
  std::vector<const PartitionQueue*> unranked_;

  WaitList backing_off_;
};

}  // namespace capsched::alloc
